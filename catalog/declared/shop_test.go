package declared_test

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/declared"
	"github.com/shelflife/shelflife/catalog/listview"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

var ada = batch.Spec{Actor: "ada", Source: batch.FromAPI}

type shop struct {
	*declared.Store
	t        testing.TB
	db       *database.DB
	products *catalog.Store
	batches  *batch.Store
	views    *listview.Store
}

func newShop(t testing.TB, db *database.DB) *shop {
	s := &shop{Store: declared.NewStore(db, testserver.Logger(t)), t: t, db: db, products: catalog.NewStore(db)}
	s.batches, s.views = batch.NewStore(db, settings.Defaults, testserver.Logger(t)), listview.NewStore(db, s.Store)
	return s
}

func eachShop(t *testing.T, test func(t *testing.T, s *shop)) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) { test(t, newShop(t, db)) })
}

// run keeps the index until the test ends.
func (s *shop) run() {
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { s.Run(ctx) })
	s.t.Cleanup(func() {
		stop()
		running.Wait()
	})
}

// stock creates products with these attributes, and with the SKUs P1, P2 and so on.
func (s *shop) stock(attributes ...string) {
	s.t.Helper()
	items := make([]batch.Item, len(attributes))
	for i, object := range attributes {
		items[i] = batch.Item{SKU: "P" + strconv.Itoa(i+1), Set: catalog.Patch{catalog.FieldName: "Mug", catalog.FieldPrice: "10", catalog.FieldAttributes: object}}
	}
	_, err := s.batches.Submit(s.t.Context(), batch.Spec{Actor: "ada", Mode: batch.Create, Currency: "CNY"}, batch.Options{}, items...)
	testserver.Must(s.t, err)
}

func (s *shop) declare(key string, fieldType catalog.FieldType, choices ...string) {
	s.t.Helper()
	testserver.Must(s.t, s.Declare(s.t.Context(), "ada", catalog.DeclaredField{Key: key, Label: key, Type: fieldType, Choices: choices}))
}

func (s *shop) fields() catalog.DeclaredFields {
	s.t.Helper()
	fields, err := s.products.DeclaredFields(s.t.Context())
	testserver.Must(s.t, err)
	return fields
}

func (s *shop) field(key string) catalog.DeclaredField {
	field, _ := s.fields().Of(key)
	return field
}

func (s *shop) find(query string) ([]int64, error) {
	values, _ := url.ParseQuery(query)
	subset, err := s.views.Subset(s.t.Context(), values)
	if err != nil {
		return nil, err
	}
	ids, err := s.products.IDs(s.t.Context(), catalog.Filter{Subset: subset}, -1)
	testserver.Must(s.t, err)
	// A page finds its products in another way.
	page, err := s.products.List(s.t.Context(), catalog.Query{Filter: catalog.Filter{Subset: subset}, Limit: 1})
	if page.Total != len(ids) {
		s.t.Errorf("%s lists %d products, and selects %v", query, page.Total, ids)
	}
	return ids, err
}

func (s *shop) wantFound(query string, want ...int64) {
	s.t.Helper()
	if got, err := s.find(query); err != nil || !slices.Equal(got, want) {
		s.t.Errorf("%s finds %v, %v; want %v", query, got, err, want)
	}
}

func (s *shop) wantCode(err error, code string) {
	s.t.Helper()
	if !problem.HasCode(err, code) {
		s.t.Errorf("got error %v, want %s", err, code)
	}
}

func (s *shop) wantRefused(query, code string) {
	s.t.Helper()
	_, err := s.find(query)
	s.wantCode(err, code)
}
