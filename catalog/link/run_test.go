package link

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// start runs the link as an instance does, until the test ends.
func (s *shop) start(l *Link) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { s.changes.Run(ctx) })
	running.Go(func() { l.Run(ctx, s.Store, testserver.Logger(s.t)) })
	s.t.Cleanup(func() {
		cancel()
		running.Wait()
	})
}

func (s *shop) await(what string, condition func(Status) bool) {
	s.t.Helper()
	testserver.Eventually(s.t, what, func() bool { return condition(s.status()) })
}

func isIdle(status Status) bool {
	return status.ComparedAt != nil && status.Backlog == 0 && status.Failure == ""
}

func TestItCatchesUpAfterAnOutage(t *testing.T) {
	s := goodsShop(t, 2)
	address, err := url.Parse(s.url)
	testserver.Must(t, err)
	proxy := testserver.StartProxy(t, address.Host)
	s.url = strings.Replace(s.url, address.Host, proxy.Addr, 1)
	l := s.open(readGoods + writePrice + "every = '50ms'")
	isFailing := func(status Status) bool { return status.Failing() != nil }

	proxy.Cut()
	testserver.Must(t, l.Vet(t.Context(), s.Store, testserver.Logger(t)))
	s.start(l)
	s.await("a failure at the start", isFailing)
	proxy.Mend(t)
	s.await("the first comparison", isIdle)

	proxy.Cut()
	s.setPrice("11.00", 1)
	s.exec("UPDATE goods SET title = 'Renamed' WHERE goods_id = 2")
	s.await("a failure, with a backlog", func(status Status) bool { return isFailing(status) && status.Backlog == 1 })
	proxy.Mend(t)
	s.await("recovery", func(status Status) bool { return isIdle(status) && s.product(2).Name == "Renamed" })
	s.wantPrices("1100 1000", "1100 1000")
}

func TestNothingIsReadOrWrittenDuringAPause(t *testing.T) {
	s := goodsShop(t, 1).link(readGoods + writePrice)
	rounds := func() {
		s.run.compareSoon.Store(true)
		for _, round := range []func(context.Context) error{s.run.pollRound, s.run.compareRound, s.run.writeRound} {
			testserver.Must(t, round(t.Context()))
		}
	}
	testserver.Must(t, s.Pause(t.Context(), "ada"))
	testserver.Must(t, s.Pause(t.Context(), "grace"))
	s.setPrice("11.00", 1)
	s.exec("UPDATE goods SET title = 'Renamed'")
	rounds()
	s.wantPrices("1100", "1000")
	s.want("the status", []any{s.status().PausedBy, s.status().Backlog, s.product(1).Name}, []any{"ada", 1, "Goods 1"})

	testserver.Must(t, s.Resume(t.Context(), "grace"))
	rounds()
	s.wantPrices("1100", "1100")
	s.want("the name", s.product(1).Name, "Renamed")
	s.wantAudited("the link", 2)
}

func TestItsOwnWritesAreNeverTakenForOutsideOnes(t *testing.T) {
	s := goodsShop(t, 3)
	testserver.Must(t, s.db.Exec(`CREATE TABLE notes_ever (kind TEXT);
		CREATE TRIGGER keep AFTER INSERT ON shelflife_link_notes BEGIN INSERT INTO notes_ever VALUES (NEW.kind); END`).Error)
	s.start(s.open(readGoods + writePrice + "every = '50ms'\ncompare_every = '50ms'"))
	s.await("the first comparison", isIdle)
	for cents := range 40 {
		s.setPrice(fmt.Sprintf("10.%02d", cents+1), 1, 2, 3)
		time.Sleep(time.Duration(cents) * time.Millisecond) // to meet the rounds at every phase
	}
	s.await("the last write", isIdle)
	s.wantPrices("1040 1040 1040", "1040 1040 1040")
	s.wantColumn(s.db.Pool(), "SELECT COUNT(*) FROM notes_ever", "0")
	s.wantAudited("Wrote over", 0)
}

func TestARestBetweenComparisonsIsNotBeingBehind(t *testing.T) {
	s := goodsShop(t, 1).link(strings.Replace(readGoods, ", changed_at", "", 1) + "compare_every = '10m'")
	status := s.status()
	status.At = status.At.Add(10 * time.Minute)
	s.want("behind during the rest", status.Behind(), nil)
	status.At = status.At.Add(2 * lateAfter)
	s.want("behind after it", status.Behind(), "No instance is reading the shop's table.")
}
