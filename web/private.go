package web

import (
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/access"
)

// HidePrivateFields keeps the private fields out of all that the request reads,
// unless role is an editor's or above. Both routers call it for every caller.
func HidePrivateFields(c echo.Context, role access.Role) {
	if !role.Includes(access.Editor) {
		request := c.Request()
		c.SetRequest(request.WithContext(catalog.WithHidden(request.Context(), catalog.FieldsWith(catalog.Private))))
	}
}
