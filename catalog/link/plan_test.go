package link

import (
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestAPlannedPriceIsWrittenBackAtItsTime(t *testing.T) {
	s := goodsShop(t, 2).link(readGoods + writePrice)
	spec := ada
	spec.EffectiveAt = new(s.db.Now().Add(time.Hour))
	s.submit(spec, catalog.Patch{catalog.FieldPrice: "12"}, 1)
	s.settle()
	s.wantPrices("1000 1000", "1000 1000")

	passed := s.db.Now()
	testserver.Must(t, s.db.Exec("UPDATE shelflife_offers SET starts_at = ?", passed).Error)
	testserver.Must(t, s.db.Exec("UPDATE shelflife_plans SET effective_at = ?", passed).Error)
	s.settle() // before the plan is stored, the table's old price is nobody's edit
	s.wantNotes()
	s.setPrice("11", 2) // which stores the plan, as the job would
	s.settle()
	s.wantPrices("1200 1100", "1200 1100")
	s.wantNotes()
	s.wantQuiet()
}
