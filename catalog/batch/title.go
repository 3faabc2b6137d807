package batch

import (
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/shelflife/shelflife/internal/i18n"
)

// Title says in a few words what the batch does.
func (b Batch) Title() i18n.Phrase {
	text, _, args := b.describe()
	return i18n.Say(text, args...)
}

func (b Batch) titleWithNote() i18n.Phrase {
	_, text, args := b.describe()
	return i18n.Say(text, append(args, b.Note)...)
}

func (b Batch) describe() (plain, noted i18n.Text, args []string) {
	total := count(b.Total())
	if b.Stopped() { // its conflicts were part of what was asked for
		total = count(b.Total() + b.Faulty() - b.LeftOut)
	}
	switch {
	case b.Kind == PlannedEdit:
		return "Plan a change of %s products", "Plan a change of %s products: %s", []string{total}
	case b.Kind == PlanChange && b.UndoOf == b.PlanID:
		return "Take %s products out of planned change %s", "Take %s products out of planned change %s: %s", []string{total, number(b.PlanID)}
	case b.Source == FromPlan:
		return "Change %s products as planned in batch %s", "Change %s products as planned in batch %s: %s", []string{total, number(b.PlanID)}
	case b.UndoOf != 0:
		return "Restore %s products to before batch %s", "Restore %s products to before batch %s: %s", []string{total, number(b.UndoOf)}
	case b.Kind == SalePlan:
		return "Plan a sale of %s products", "Plan a sale of %s products: %s", []string{total}
	case b.Kind == SaleChange:
		return "Change %s rows of sale %s", "Change %s rows of sale %s: %s", []string{total, number(b.SaleID)}
	case b.Kind == SaleEnd:
		return "End sale %s early", "End sale %s early: %s", []string{number(b.SaleID)}
	case b.Created > 0 && b.Changed > 0:
		return "Create %s products and change %s", "Create %s products and change %s: %s", []string{count(b.Created), count(b.Changed)}
	case b.Created > 0:
		return "Create %s products", "Create %s products: %s", []string{total}
	default:
		return "Change %s products", "Change %s products: %s", []string{total}
	}
}

// count groups thousands, as both of the console's languages do.
func count(n int) string { return message.NewPrinter(language.English).Sprint(n) }
