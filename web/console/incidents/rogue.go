package incidents

import (
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/web/console"
)

func (p Pages) playRogue(c echo.Context) error {
	deleted, err := p.PlayRogue(c.Request().Context())
	if err != nil {
		return err
	}
	if deleted == 0 {
		return problem.Conflict("nothing_cached", "Nothing is cached yet, so there was nothing to delete. Try again in a moment.")
	}
	return console.Done(c, "/incidents", i18n.Say("The rogue caller ran DEL on the embedded server. Keys deleted: %s.", strconv.Itoa(deleted)))
}
