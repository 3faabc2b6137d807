package batch

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
)

// maxStatementBytes keeps an INSERT of long descriptions well under the
// smallest max_allowed_packet that a supported server has by default, 16 MB.
const maxStatementBytes = 2 << 20

// insertRows writes rows without gorm, whose reflection would take most of the
// time of a large import.
func insertRows(ctx context.Context, db gorm.ConnPool, rows []Row) error {
	columns := "batch_id, seq, line, product_id, version, outcome, fields, guards, problems, in_sale, sale_ends_at, id_offset, strict_version, digest, " +
		"stated, followed_by, followed_at, prior_price, short_history, " +
		catalog.Columns("old_") + ", old_offer, " + catalog.Columns("new_") + ", new_offer"
	width := strings.Count(columns, ",") + 1
	tuple := ",(?" + strings.Repeat(",?", width-1) + ")"

	args, size := make([]any, 0, width*len(rows)), 0
	for i := range rows {
		r := &rows[i]
		var problems *string
		if r.Problems != nil {
			encoded, err := json.Marshal(r.Problems)
			if err != nil {
				return err
			}
			problems = new(string(encoded))
		}
		args = append(args, r.BatchID, int64(r.Seq), int64(r.Line), r.ProductID, r.Version, string(r.Outcome), int64(r.Fields),
			int64(r.Guards), problems, r.InSale, r.SaleEndsAt, int64(r.IDOffset), r.StrictVersion, r.Digest,
			int64(r.Stated), r.FollowedBy, r.FollowedAt, r.PriorPrice, r.ShortHistory)
		args = append(catalog.AppendArgs(args, &r.Old), int64(r.OldOffer))
		args = append(catalog.AppendArgs(args, &r.New), int64(r.NewOffer))

		size += len(r.Old.Description) + len(r.Old.Attributes) + len(r.New.Description) + len(r.New.Attributes)
		if size < maxStatementBytes && i < len(rows)-1 {
			continue
		}
		statement := "INSERT INTO shelflife_batch_rows (" + columns + ") VALUES " + strings.Repeat(tuple, len(args)/width)[1:]
		if _, err := db.ExecContext(ctx, statement, args...); err != nil {
			return fmt.Errorf("stage rows: %w", err)
		}
		args, size = args[:0], 0
	}
	return nil
}
