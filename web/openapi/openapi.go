// Package openapi serves the OpenAPI documents of the two APIs. Each listener
// has its own, so that customers learn nothing of the admin API.
package openapi

import (
	_ "embed"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/web"
)

// Where the documents are served. Neither needs a token.
const (
	CustomersPath = "/api/v1/openapi.yaml"
	AdminPath     = "/admin/v1/openapi.yaml"
)

var (
	//go:embed customers.yaml
	customers []byte
	//go:embed admin.yaml
	admin []byte
)

// Mount adds each document to its listener.
func Mount(customersMux, consoleMux *web.Mux) {
	customersMux.GET(CustomersPath, serve(customers))
	consoleMux.GET(AdminPath, serve(admin))
}

func serve(document []byte) echo.HandlerFunc {
	return func(c echo.Context) error { return c.Blob(http.StatusOK, "application/yaml", document) }
}
