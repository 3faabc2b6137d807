package admin

import (
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/access"
)

const callerKey = "caller"

// A caller is what routes need to know of the request's token.
type caller struct {
	actor string
	// maker is the user who made the token.
	maker string
	// onlyFields, if not zero, are all that it may change.
	onlyFields catalog.Fields
}

func setCaller(c echo.Context, token access.Token) (err error) {
	who := caller{actor: token.Actor(), maker: token.CreatedBy}
	if token.OnlyFields != "" {
		who.onlyFields, err = catalog.ParseFields(token.OnlyFields)
	}
	c.Set(callerKey, who)
	return err
}

func callerOf(c echo.Context) caller {
	who, _ := c.Get(callerKey).(caller)
	return who
}

// actor names the caller, for history.
func actor(c echo.Context) string { return callerOf(c).actor }
