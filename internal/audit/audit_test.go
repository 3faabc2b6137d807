package audit_test

import (
	"slices"
	"testing"

	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

func TestSearch(t *testing.T) {
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		for _, entry := range []audit.Entry{
			{Actor: "admin", Area: audit.Products, Subject: "7", What: i18n.Say("Note: %s", "50% off ÉCLAIRS")},
			{Actor: "erp_sync", Area: audit.Products, Subject: "8", What: i18n.Say("Note: %s", "500 mugs")},
			{Actor: "admin", Area: audit.Users, Subject: "8", What: i18n.Say("Added %s", "8")},
		} {
			testserver.Must(t, audit.Record(db.DB, entry))
		}
		for name, c := range map[string]struct {
			query audit.Query
			want  []int64
		}{
			"newest first":       {audit.Query{}, []int64{3, 2, 1}},
			"next page":          {audit.Query{Before: 3}, []int64{2, 1}},
			"area":               {audit.Query{Area: audit.Users}, []int64{3}},
			"percent is text":    {audit.Query{Text: "50%"}, []int64{1}},
			"underscore is text": {audit.Query{Text: "_"}, []int64{2}},
			"any case":           {audit.Query{Text: "éclairs"}, []int64{1}},
			"a product's batch":  {audit.Query{Text: "MUG-1", OrBatches: []string{"8"}}, []int64{2}},
			"area limits both":   {audit.Query{Area: audit.Users, Text: "admin", OrBatches: []string{"8"}}, []int64{3}},
		} {
			c.query.Limit = 10
			entries, err := audit.Search(t.Context(), db, c.query)
			testserver.Must(t, err)
			var got []int64
			for _, entry := range entries {
				got = append(got, entry.ID)
				if len(entry.What.Args) != 1 || entry.At.IsZero() {
					t.Errorf("%s: entry came back as %+v", name, entry)
				}
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("%s: got entries %v, want %v", name, got, c.want)
			}
		}
	})
}
