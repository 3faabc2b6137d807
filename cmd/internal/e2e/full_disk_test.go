package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// A trigger gives the server's own "table is full" at each write of an edit in
// turn. The soak fills a real file.
func TestAnEditOnAFullDiskFailsOnlyIfNothingChanged(t *testing.T) {
	t.Parallel()
	site := quickly(apptest.Production(t)).Seed(1)
	db, slack := testserver.OpenDatabase(t, site.Database), addSlack(t, site.Start())

	for i, c := range []struct {
		write  string
		status int
	}{
		{"INSERT ON shelflife_batches", http.StatusServiceUnavailable},
		{"INSERT ON shelflife_batch_rows", http.StatusServiceUnavailable},
		{"UPDATE ON shelflife_products", http.StatusServiceUnavailable},
		{"INSERT ON shelflife_audit_entries", http.StatusServiceUnavailable},
		{"INSERT ON shelflife_promises", http.StatusCreated},
		{"INSERT ON shelflife_promise_rows", http.StatusCreated},
	} {
		instance := site.Start("--no-watch") // one that has met no full disk yet
		api := instance.Machine(access.Editor)
		testserver.Must(t, db.Exec("CREATE TRIGGER no_space BEFORE "+c.write+
			" FOR EACH ROW SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1114, MESSAGE_TEXT = 'The table is full'").Error)
		response := api.PostJSON("/admin/v1/batches", fmt.Sprintf(`{"items": [{"id": 1, "price": "%d"}], "confirm": true}`, 7000+i))
		testserver.Must(t, db.Exec("DROP TRIGGER no_space").Error)

		var repriced int64
		testserver.Must(t, db.Model(&catalog.Product{}).Where("price = ?", (7000+i)*100).Count(&repriced).Error)
		if c.status == http.StatusCreated {
			response.Want(c.status, `"visible_by":"`)
		} else {
			response.Want(c.status, "database_full")
		}
		if (repriced == 1) != (c.status == http.StatusCreated) {
			t.Errorf("with no space for %s, the answer is %d, and %d products changed", c.write, c.status, repriced)
		}
		if c.status != http.StatusCreated && instance.DB().CheckWrites(t.Context()) == nil {
			t.Errorf("with no space for %s, the instance has nothing to report", c.write)
		}
	}
	wantMessage(t, slack.Await(t, 1)[0], "", "The database refuses writes", "The table is full")
}
