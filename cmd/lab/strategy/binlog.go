package strategy

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"net/url"
	"strings"

	"github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/replication"
)

// binlogDelete edits the database only. The leader follows the binary log as a
// replica would, and deletes the entry of each row that it sees change.
type binlogDelete struct{ expiry }

func newBinlogDelete(ctx context.Context, c *cache, leader bool) (Strategy, error) {
	s := binlogDelete{expiry{c}}
	if !leader {
		return s, nil
	}
	shop, err := url.Parse(c.shop.url)
	if err != nil {
		return nil, err
	}
	server, err := netip.ParseAddrPort(shop.Host)
	if err != nil {
		return nil, err
	}
	var end struct {
		File     string `gorm:"column:File"`
		Position uint32 `gorm:"column:Position"`
	}
	if err := c.shop.db.WithContext(ctx).Raw("SHOW MASTER STATUS").Scan(&end).Error; err != nil {
		return nil, err
	}
	replica := replication.NewBinlogSyncer(replication.BinlogSyncerConfig{
		ServerID: 2 + rand.Uint32N(1<<30),
		Flavor:   mysql.MariaDBFlavor,
		Host:     server.Addr().String(),
		Port:     server.Port(),
		User:     shop.User.Username(),
	})
	stream, err := replica.StartSync(mysql.Position{Name: end.File, Pos: end.Position})
	if err != nil {
		return nil, fmt.Errorf("follow the binary log: %w", err)
	}
	go func() {
		defer replica.Close()
		s.follow(ctx, stream, strings.TrimPrefix(shop.Path, "/"))
	}()
	return s, nil
}

// follow deletes at the end of each transaction, not at each row.
func (s binlogDelete) follow(ctx context.Context, stream *replication.BinlogStreamer, schema string) {
	var changed []int64
	for {
		event, err := stream.GetEvent(ctx)
		if err != nil {
			slog.Warn("no longer following the binary log", "error", err)
			return
		}
		switch event := event.Event.(type) {
		case *replication.RowsEvent:
			if string(event.Table.Schema) == schema && string(event.Table.Table) == "shelflife_products" {
				for _, row := range event.Rows {
					changed = append(changed, row[0].(int64))
				}
			}
		case *replication.XIDEvent:
			if len(changed) > 0 {
				s.insist(s.deletion(changed))
			}
			changed = nil
		}
	}
}
