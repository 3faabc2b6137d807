package experiment

import (
	"context"
	"fmt"
	"time"

	"github.com/shelflife/shelflife/cmd/lab/report"
	"github.com/shelflife/shelflife/cmd/lab/rig"
	"github.com/shelflife/shelflife/cmd/lab/strategy"
)

// crashes counts the edits that were accepted and never reached the database.
func (l Lab) crashes(ctx context.Context) (*report.Table, error) {
	table := &report.Table{
		Title: "Edits lost in a crash",
		Note: fmt.Sprintf("Products are edited one after another until a process is killed. Write-behind keeps its queue in Redis, and saves it every %v. "+
			"Redis keeps nothing on disk.", strategy.FlushEvery),
		Columns: []string{"Accepted", "Lost with the instance", "Accepted", "Lost with Redis"},
	}
	for _, c := range []rig.Contender{shelflife, lockedDelete, writeBehind} {
		l.Progress("crashes: " + c.Title)
		var row []float64
		for _, killRedis := range []bool{false, true} {
			accepted, lost, err := l.crash(ctx, c, killRedis)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.Title, err)
			}
			row = append(row, float64(accepted), float64(lost))
		}
		table.Add(c.Title, row...)
	}
	return table, nil
}

func (l Lab) crash(ctx context.Context, c rig.Contender, killRedis bool) (accepted, lost int, err error) {
	const (
		products = 200
		pause    = 20 * time.Millisecond
	)
	catalogue, err := l.Rig.Scratch(ctx, products)
	if err != nil {
		return 0, 0, err
	}
	defer catalogue.Drop()
	err = l.with(ctx, l.tapped(c, catalogue, l.TTL), nil, func(d *rig.Deployment, in *rig.Instance) error {
		price := newPrice()
		for began := time.Now(); accepted < products && time.Since(began) < min(l.Window, strategy.FlushEvery*3/2); accepted++ {
			time.Sleep(pause)
			if err := in.Reprice(ctx, price, int64(accepted)+1); err != nil {
				return err
			}
		}
		if err := crashAndRecover(ctx, d, in, killRedis); err != nil {
			return err
		}
		for _, id := range firstIDs(accepted) {
			stored, err := catalogue.Price(ctx, id)
			if err != nil {
				return err
			}
			if stored != price {
				lost++
			}
		}
		return nil
	})
	return accepted, lost, err
}

// crashAndRecover kills a process, and gives what is left its chance to save.
func crashAndRecover(ctx context.Context, d *rig.Deployment, in *rig.Instance, killRedis bool) error {
	if killRedis {
		d.KillRedis()
	} else {
		in.Kill()
		if _, err := d.Start(ctx); err != nil {
			return err
		}
	}
	if d.Strategy != writeBehind.Strategy {
		return nil
	}
	return rig.Sleep(ctx, strategy.FlushEvery*3/2)
}
