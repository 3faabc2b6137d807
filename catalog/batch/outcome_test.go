package batch_test

import (
	"net/url"
	"testing"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestACommitWhoseAnswerIsLostIsNeverCalledAFailure(t *testing.T) {
	t.Parallel()
	for name, staysDown := range map[string]bool{"the database is back": false, "the database stays down": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			address, err := url.Parse(testserver.MariaDBURL(t))
			testserver.Must(t, err)
			direct := newShop(t, testserver.OpenDatabase(t, database.Config{URL: address.String()}))
			direct.submit(with(batch.Create), named(0, "A"))
			draft := direct.stage(ada, price("A", "11"))

			trap := testserver.StartTrap(t, address.Host)
			proxy := testserver.StartProxy(t, trap.Addr)
			address.Host, address.RawQuery = proxy.Addr, "readTimeout=2s"
			s := newShop(t, testserver.OpenDatabase(t, database.Config{URL: address.String()}))
			sent := trap.SilenceAfter("\x03COMMIT") // the byte begins a query, so READ COMMITTED is no match
			if staysDown {
				go func() { <-sent; proxy.Cut() }()
			}

			b, err := s.Apply(t.Context(), draft.ID, confirmed)
			if staysDown && !problem.HasCode(err, "batch_outcome_unknown") || !staysDown && (err != nil || !b.State.Committed()) {
				t.Errorf("Apply = %s, %v", b.State, err)
			}
			testserver.Eventually(t, "the price to change", func() bool { return direct.product("A").Version == 2 })
		})
	}
}
