package soak

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// renameRow is the shop's own software at work on its table.
func (s *soak) renameRow() {
	_ = s.table.TryExec("UPDATE goods SET title = CONCAT('Goods at ', NOW(6)) WHERE id = ?", someProducts(1)[0]) // it may be down
}

func (s *soak) cutLink() {
	s.table.Proxy.Cut()
	time.Sleep(outage)
	s.table.Proxy.Mend(s.t)
}

// checkTableIsInStep waits until each row has checkout's price, and each product its
// row's name. Nobody else wrote a price there, so the link may have reported none.
func (s *soak) checkTableIsInStep() {
	for id := int64(1); id <= products; id++ {
		testserver.Eventually(s.t, fmt.Sprint("row ", id, " to agree with its product"), func() bool {
			title, fen := s.table.Row(id)
			product := s.survivor.admin.Get(fmt.Sprint("/admin/v1/products/", id)).Want(http.StatusOK)
			checkout := s.survivor.admin.Get(fmt.Sprint("/admin/v1/prices?ids=", id)).Want(http.StatusOK)
			return apptest.Decode[struct{ Name string }](product).Name == title && strings.Contains(checkout.Body, fmt.Sprintf(`"price":"%d.%02d"`, fen/100, fen%100))
		})
	}
	for _, kind := range []string{"outside", "refused", "suspect", "absent"} {
		if rows := s.survivor.metrics().value(`shelflife_link_unsettled_rows{kind="` + kind + `"}`); rows != 0 {
			s.t.Errorf("the link holds %v rows as %s", rows, kind)
		}
	}
}
