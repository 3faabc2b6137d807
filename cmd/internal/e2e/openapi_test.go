package e2e

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/web/admin"
	"github.com/shelflife/shelflife/web/openapi"
)

// A contract holds one listener's answers against the document that it serves.
type contract struct {
	t        *testing.T
	client   *apptest.Client
	document *openapi3.T
	// succeeded has the operations that have given an answer other than an error.
	succeeded map[*openapi3.Operation]bool
}

func loadContract(t *testing.T, served *apptest.Response, client *apptest.Client) *contract {
	document, err := openapi3.NewLoader().LoadFromData([]byte(served.Want(http.StatusOK).Body))
	testserver.Must(t, err)
	testserver.Must(t, document.Validate(t.Context()))
	return &contract{t: t, client: client, document: document, succeeded: map[*openapi3.Operation]bool{}}
}

// forbidUndocumented makes a field that the document lacks an error. The
// document itself leaves room for later additions.
func forbidUndocumented(schema *openapi3.Schema) {
	if len(schema.Properties) > 0 {
		schema.AdditionalProperties.Has = new(false)
	}
	for _, property := range schema.Properties {
		forbidUndocumented(property.Value)
	}
	if schema.Items != nil {
		forbidUndocumented(schema.Items.Value)
	}
}

// call makes a request such as "GET /things/{id}?a=b", with id in its path.
func (c *contract) call(status int, request string, id int64, body string) *apptest.Response {
	c.t.Helper()
	method, target, _ := strings.Cut(request, " ")
	path, _, _ := strings.Cut(target, "?")
	operation := c.document.Paths.Value(path).GetOperation(method)
	response := c.client.Do(method, strings.Replace(target, "{id}", fmt.Sprint(id), 1), strings.NewReader(body)).Want(status)
	for _, documented := range operation.Responses.Map() {
		for _, content := range documented.Value.Content {
			forbidUndocumented(content.Schema.Value)
		}
	}
	if status < http.StatusBadRequest {
		c.succeeded[operation] = true
		c.checkBodySent(operation, body)
	}
	err := openapi3filter.ValidateResponse(c.t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: response.Request, Route: &routers.Route{Spec: c.document, Operation: operation}},
		Status:                 status, Header: response.Header, Body: io.NopCloser(strings.NewReader(response.Body)),
	})
	if err != nil {
		c.t.Errorf("%s: %v", request, err)
	}
	return response
}

func (c *contract) checkBodySent(operation *openapi3.Operation, body string) {
	c.t.Helper()
	if !strings.HasPrefix(body, "{") {
		return
	}
	schema := operation.RequestBody.Value.Content.Get("application/json").Schema.Value
	forbidUndocumented(schema)
	sent, err := openapi3filter.JSONBodyDecoder(strings.NewReader(body), nil, nil, nil)
	testserver.Must(c.t, err)
	if err := schema.VisitJSON(sent); err != nil {
		c.t.Errorf("%s accepts a body that its document does not: %v", operation.OperationID, err)
	}
}

func (c *contract) wantEveryOperationTried() {
	for path, item := range c.document.Paths.Map() {
		for method, operation := range item.Operations() {
			if !c.succeeded[operation] {
				c.t.Errorf("no answer of %s %s was checked", method, path)
			}
		}
	}
}

func TestAnswersMatchTheOpenAPIDocuments(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t).Seed(3)
	shop := site.Start()
	customer := loadContract(t, shop.Customer.Get(openapi.CustomersPath), shop.Customer)
	erp := loadContract(t, apptest.NewClient(t, shop.ConsoleURL()).Get(openapi.AdminPath), shop.Machine(access.Editor))
	shop.Customer.Get(openapi.AdminPath).Want(http.StatusNotFound)
	for _, route := range shop.Routes() {
		item := erp.document.Paths.Value(strings.ReplaceAll(route.Path, ":id", "{id}"))
		if strings.HasPrefix(route.Path, admin.Prefix) && (item == nil || item.GetOperation(route.Method) == nil) {
			t.Errorf("%s %s is not in the document", route.Method, route.Path)
		}
	}
	idOf := func(r *apptest.Response) int64 { return apptest.Decode[struct{ ID int64 }](r).ID }

	erp.call(200, "POST /admin/v1/products", 0, `{"sku": "N", "name": "New", "price": "0", "currency": "JPY", "dry_run": true}`)
	erp.call(201, "POST /admin/v1/products", 0, `{"id": 9, "sku": "N", "name": "New", "price": "5", "currency": "JPY", "attributes": {"a": 1}}`)
	erp.call(422, "POST /admin/v1/products", 0, `{}`)
	erp.call(200, "GET /admin/v1/products/{id}", 9, "")
	erp.call(422, "POST /admin/v1/batches", 0, `{"items": [{"id": 1, "price": "x"}]}`)
	edit := idOf(erp.call(201, "POST /admin/v1/batches", 0, `{"items": [{"id": 1, "weight": 77, "version": 1}, {"sku": "none"}], "skip_errors": true}`))
	erp.call(200, "GET /admin/v1/batches/{id}/rows", edit, "")
	erp.call(201, "POST /admin/v1/batches/{id}/undo", edit, `{"note": "a slip", "publish_now": false}`)
	erp.call(200, "POST /admin/v1/batches/{id}/publish", edit, "")
	erp.call(200, "GET /admin/v1/batches/{id}?wait=10ms", edit, "")
	erp.call(201, "POST /admin/v1/imports?confirm=true", 0, "sku,price\nMUG-0001,12.50\n")

	ends := time.Now().Add(time.Hour).Format(time.RFC3339)
	sale := idOf(erp.call(201, "POST /admin/v1/batches", 0, `{"items": [{"id": 2, "price": "1"}], "confirm": true, "ends_at": "`+ends+`"}`))
	erp.call(200, "GET /admin/v1/prices?ids=1,2,404", 0, "")
	erp.call(200, "GET /admin/v1/changes?limit=5&wait=1s", 0, "").Want(200, "batch.applied")
	erp.call(409, "GET /admin/v1/changes?after=1-0-1-1", 0, "")
	erp.call(200, "GET /admin/v1/prices?skus=N,none", 0, "")
	erp.call(200, "GET /admin/v1/products/{id}/cache", 3, "")
	customer.call(200, "GET /api/v1/products/{id}", 2, "").Want(200, "regular_price")
	customer.call(404, "GET /api/v1/products/{id}", 404, "")
	customer.call(400, "GET /api/v1/products/{id}", 0, "")
	customer.call(200, "GET /api/v1/products?ids=1,3,404", 0, "")
	customer.call(200, "GET /api/v1/products?ids=1,404&partial=true", 0, "").Want(200, `"missing":[404],"unavailable":[]`)
	erp.call(200, "GET /admin/v1/products/{id}/cache", 2, "")
	erp.call(200, "GET /admin/v1/products?limit=2", 0, "")
	erp.call(200, "GET /admin/v1/sales?only=open", 0, "")
	erp.call(201, "POST /admin/v1/sales/{id}/end", sale, "")
	erp.call(200, "GET /admin/v1/sales", 0, "")
	erp.call(200, "GET /admin/v1/batches?limit=4&state=applied,visible", 0, "")
	erp.call(400, "GET /admin/v1/batches?after=x", 0, "")

	testserver.Eventually(t, "the watcher to see", func() bool { return !shop.Watcher().ProvedAt().IsZero() })
	testserver.Must(t, site.Redis.Client.Del(t.Context(), apptest.KeyPrefix+"2:v1").Err())
	var incidents struct{ Items []struct{ ID int64 } }
	testserver.Eventually(t, "an incident", func() bool {
		incidents = apptest.Decode[struct{ Items []struct{ ID int64 } }](erp.call(200, "GET /admin/v1/incidents?kind=delete", 0, ""))
		return len(incidents.Items) > 0
	})
	erp.call(200, "GET /admin/v1/incidents/{id}", incidents.Items[0].ID, "")

	customer.wantEveryOperationTried()
	tryPlans(erp)
	erp.wantEveryOperationTried()
}
