package batch

import (
	"context"
	"iter"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
)

// RowFilter picks rows of a batch. The zero RowFilter matches all.
type RowFilter struct {
	Outcomes   []Outcome
	Guarded    bool
	ProductIDs []int64
	// Followed picks the rows that are FollowedBy a plan.
	Followed bool

	// guards, if not zero, picks the rows with any of them.
	guards Guards
	// fields, if not zero, picks the rows that change any of them.
	fields catalog.Fields
	// repricedBy, if not zero, picks the rows whose product has a price planned for then or earlier.
	repricedBy time.Time
}

// Rows returns one page of a batch's rows, in the order of their source.
func (s *Store) Rows(ctx context.Context, batchID int64, filter RowFilter, offset, limit int) ([]Row, error) {
	// Skipping narrow rows is several times quicker than skipping whole ones.
	var seqs []int
	err := filter.in(s.db.WithContext(ctx), batchID).Order("seq").Offset(offset).Limit(limit).Pluck("seq", &seqs).Error
	if err != nil || len(seqs) == 0 {
		return nil, err
	}
	var rows []Row
	err = s.db.WithContext(ctx).Where("batch_id = ? AND seq IN ?", batchID, seqs).Order("seq").Find(&rows).Error
	return rows, err
}

// AllRows yields every row that matches, in order, holding few at a time.
func (s *Store) AllRows(ctx context.Context, batchID int64, filter RowFilter) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for after := 0; ; {
			var rows []Row
			err := filter.in(s.db.WithContext(ctx), batchID).Where("seq > ?", after).Order("seq").Limit(stageChunk).Find(&rows).Error
			if err != nil {
				yield(Row{}, err)
				return
			}
			for _, row := range rows {
				if after = row.Seq; !yield(row, nil) {
					return
				}
			}
			if len(rows) < stageChunk {
				return
			}
		}
	}
}

func (f RowFilter) in(tx *gorm.DB, batchID int64) *gorm.DB {
	tx = tx.Model(&Row{}).Where("batch_id = ?", batchID)
	if len(f.Outcomes) > 0 {
		tx = tx.Where("outcome IN ?", f.Outcomes)
	}
	if f.Guarded {
		tx = tx.Where("guards & ? <> 0", int64(^hiddenGuards(tx.Statement.Context)))
	}
	if f.Followed {
		tx = tx.Where("followed_by <> 0")
	}
	if f.guards != 0 {
		tx = tx.Where("guards & ? <> 0", int64(f.guards))
	}
	if f.fields != 0 {
		tx = tx.Where("fields & ? <> 0", int64(f.fields))
	}
	if !f.repricedBy.IsZero() {
		tx = tx.Where("EXISTS (SELECT 1 FROM shelflife_offers o WHERE o.product_id = shelflife_batch_rows.product_id AND "+
			"o.lasting AND o.retired_by = 0 AND o.sets & ? <> 0 AND o.starts_at <= ?)", int64(catalog.FieldPrice), f.repricedBy)
	}
	if f.ProductIDs != nil {
		tx = tx.Where("product_id IN ?", f.ProductIDs)
	}
	return tx
}

// Version is the version that one row gave its product.
type Version struct {
	Seq       int
	ProductID int64
	Version   int64
	BatchID   int64
}

// Versions returns what an applied batch changed or created, in order, from the
// row after afterSeq.
func (s *Store) Versions(ctx context.Context, batchID int64, afterSeq, limit int) ([]Version, error) {
	return s.VersionsOfEach(ctx, []int64{batchID}, afterSeq, limit)
}

// VersionsOfEach is Versions for one batch after another, in one query.
func (s *Store) VersionsOfEach(ctx context.Context, batchIDs []int64, afterSeq, limit int) ([]Version, error) {
	var versions []Version
	err := s.db.WithContext(ctx).Model(&Row{}).Where("batch_id IN ? AND outcome IN ? AND seq > ?", batchIDs, Effective(), afterSeq).
		Order("batch_id, seq").Limit(limit).Find(&versions).Error
	return versions, err
}

// countRows counts a batch's rows, and returns the columns of Batch that hold the result.
func countRows(tx *gorm.DB, batchID int64) (map[string]any, error) {
	var groups []struct {
		Outcome               Outcome
		Fields                catalog.Fields
		Size, Guarded, InSale int
		Privately             int
		Followed, Short       int
	}
	err := RowFilter{}.in(tx, batchID).Group("outcome, fields").
		Select("outcome, fields, COUNT(*) AS size, SUM(guards <> 0) AS guarded, SUM(in_sale) AS in_sale, "+
			"SUM(followed_by <> 0) AS followed, SUM(short_history) AS short, "+
			"SUM(guards <> 0 AND guards & ? = 0) AS privately", int64(^privateGuards)).Scan(&groups).Error
	var fields catalog.Fields
	var guarded, privately, inSale, followed, short int
	size := map[Outcome]int{}
	for _, group := range groups {
		size[group.Outcome] += group.Size
		if group.Outcome == Changed || group.Outcome == Created {
			fields |= group.Fields
			guarded += group.Guarded
			privately += group.Privately
			inSale += group.InSale
			followed += group.Followed
			short += group.Short
		}
	}
	return map[string]any{
		"fields": fields, "guarded": guarded, "privately_guarded": privately, "in_sale": inSale,
		"followed": followed, "short_histories": short,
		"changed": size[Changed], "created": size[Created], "unchanged": size[Unchanged], "repeated": size[Repeated],
		"unmatched": size[Unmatched], "invalid": size[Invalid], "conflicts": size[Conflict],
	}, err
}
