package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// storedDir has a dump for each released schema and each kind of database, such
// as 0081-mysql.sql, and beside it a testimony, 0081-mysql.json.
const storedDir = "../../../migrations/testdata"

// A testimony is what the version that made a stored database said of it.
type testimony struct {
	// Token and Session are an admin's secrets.
	Token, Session string
	// Answers are the admin API's, by path. A later version may add fields.
	Answers map[string]any
	// Pages list, by path, texts that people typed and that a page must show.
	Pages map[string][]string
}

// What every stored database holds, for a later version to act on.
const (
	firstBatch   = `{"items": [{"id": 1, "price": "24.50"}, {"id": 2, "name": "Teapot, \"large\"", "weight": 9}], "confirm": true, "note": "Winter prices"}`
	firstKey     = "run-41"
	pendingDraft = "/batches/8"
)

func TestEveryStoredDatabaseOpensWhole(t *testing.T) {
	t.Parallel()
	for name, place := range map[string]struct {
		kind string
		open func(testing.TB) *apptest.Site
	}{
		"sqlite": {"sqlite", apptest.Embedded},
		"mysql":  {"mysql", apptest.Production},
		// This stops the database's clock in the last year that it can be set to.
		"mysql in 2037": {"mysql", func(t testing.TB) *apptest.Site {
			return apptest.ProductionOn(t, testserver.MariaDBURL(t)+"?timestamp=2140000000")
		}},
	} {
		dumps, err := filepath.Glob(filepath.Join(storedDir, "*-"+place.kind+".sql"))
		if err != nil || len(dumps) == 0 {
			t.Fatalf("no %s dump was found (%v)", place.kind, err)
		}
		for _, dump := range dumps {
			t.Run(name+"/"+filepath.Base(dump), func(t *testing.T) {
				t.Parallel()
				site := place.open(t)
				db := loadDump(t, site.Database, dump)
				checkMigrationKeepsEveryValue(t, db)
				checkSchemaIsAsIfNew(t, db)

				instance := site.Start("--keep-drafts=0", "--keep-incidents=0", "--keep-deliveries=0", "--keep-samples=0")
				said := readTestimony(t, testimonyOf(dump))
				said.check(t, instance)
				checkWorkGoesOn(t, instance, said)
			})
		}
	}
}

func testimonyOf(dump string) string { return dump[:len(dump)-len(".sql")] + ".json" }

func readTestimony(t *testing.T, file string) (said testimony) {
	content, err := os.ReadFile(file)
	testserver.Must(t, err)
	testserver.Must(t, json.Unmarshal(content, &said))
	return said
}

// A migration that moves or rewrites values on purpose must be allowed for here.
func checkMigrationKeepsEveryValue(t *testing.T, db *database.DB) {
	schema, before := schemaOf(t, db), map[string][]string{}
	delete(schema, "shelflife_migrations")
	for table, columns := range schema {
		before[table] = rowsOf(t, db, table, columns)
	}
	testserver.Must(t, db.Migrate(t.Context()))
	for table, columns := range schema {
		after := rowsOf(t, db, table, columns)
		for _, row := range before[table] {
			if !slices.Contains(after, row) {
				t.Errorf("%s has lost the row %s", table, row)
			}
		}
	}
}

// This is what notices an edit to a released migration.
func checkSchemaIsAsIfNew(t *testing.T, db *database.DB) {
	newDatabase := testserver.MariaDB
	if db.IsSQLite() {
		newDatabase = testserver.SQLite
	}
	migrated := schemaOf(t, db)
	for table, want := range schemaOf(t, newDatabase(t)) {
		if !slices.Equal(migrated[table], want) {
			t.Errorf("%s has the columns\n%v, and in a new database\n%v", table, migrated[table], want)
		}
	}
}

func (said testimony) machine(instance *apptest.Instance) *apptest.Client {
	return instance.Visitor().With("Authorization", "Bearer "+said.Token)
}

func (said testimony) staff(instance *apptest.Instance) *apptest.Client {
	return instance.Visitor().With("Cookie", "shelflife_session="+said.Session)
}

func (said testimony) check(t *testing.T, instance *apptest.Instance) {
	machine, staff := said.machine(instance), said.staff(instance)
	for _, path := range slices.Sorted(maps.Keys(said.Answers)) {
		checkJSONHas(t, path, apptest.Decode[any](machine.Get(path).Want(http.StatusOK)), said.Answers[path])
	}
	for path, texts := range said.Pages {
		staff.Get(path).Want(http.StatusOK, texts...)
	}
}

// checkJSONHas wants got to equal want, but for fields that only got has.
func checkJSONHas(t *testing.T, where string, got, want any) {
	gotObject, _ := got.(map[string]any)
	gotList, _ := got.([]any)
	if object, ok := want.(map[string]any); ok && gotObject != nil {
		for field, value := range object {
			checkJSONHas(t, where+" ."+field, gotObject[field], value)
		}
	} else if list, ok := want.([]any); ok && len(list) == len(gotList) {
		for i, value := range list {
			checkJSONHas(t, fmt.Sprint(where, " [", i, "]"), gotList[i], value)
		}
	} else if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %v, and was %v", where, got, want)
	}
}

// checkWorkGoesOn takes up what the earlier version left.
func checkWorkGoesOn(t *testing.T, instance *apptest.Instance, said testimony) {
	machine, editor := said.machine(instance), instance.Visitor()
	editor.PostForm("/sign-in", url.Values{"name": {string(access.Editor)}, "password": {apptest.Password}}).Want(http.StatusSeeOther)

	machine.With("Idempotency-Key", firstKey).PostJSON("/admin/v1/batches", firstBatch).Want(http.StatusCreated, `{"id":1,`)
	machine.PostJSON("/admin/v1/batches/1/undo", "").Want(http.StatusCreated, `"undo_of":1,`, `"total":2,`)
	bench{instance, t, editor}.apply(pendingDraft, "")
	for id, want := range map[int64]string{1: "10.00", 3: "8.80", 4: "11.50"} { // undone, in a sale, from the draft
		if got := instance.Price(id); got != want {
			t.Errorf("customers get product %d at %s, want %s", id, got, want)
		}
	}
}
