package sheetcli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/cmd/sheetcli"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

// session is a shell with a shop that sells A and B at 10.00 yuan.
type session struct {
	t   *testing.T
	db  *database.DB
	dir string
	// answer, if set, is typed by a person at the terminal.
	answer string
}

var upsert = sheet.Choices{Purpose: sheet.Upsert, Currency: "CNY"}

func newSession(t *testing.T) *session {
	t.Helper()
	s := &session{t: t, db: testserver.SQLite(t), dir: t.TempDir()}
	s.importFile("sku,name,price\nA,Mug,10\nB,Cup,10\n", sheetcli.Import{Choices: upsert}, "2 created", "Applied as batch 1.")
	return s
}

// importFile runs the command, and expects each text among its output and its error.
func (s *session) importFile(content string, run sheetcli.Import, texts ...string) {
	s.t.Helper()
	run.Path, run.Actor = filepath.Join(s.dir, "prices.csv"), "test"
	testserver.Must(s.t, os.WriteFile(run.Path, []byte(content), 0o600))
	var out strings.Builder
	terminal := sheetcli.Terminal{In: strings.NewReader(s.answer), Out: &out, Err: &out, Attended: s.answer != ""}
	if err := run.Run(s.t.Context(), s.db, terminal, testserver.Logger(s.t)); err != nil {
		out.WriteString("failed: " + err.Error())
	}
	for _, text := range texts {
		if !strings.Contains(out.String(), text) {
			s.t.Errorf("the output lacks %q:\n%s", text, &out)
		}
	}
}

func (s *session) expectPrice(want string) {
	s.t.Helper()
	product, err := catalog.NewStore(s.db).GetBySKU(s.t.Context(), "A")
	if err != nil || product.PriceText() != want {
		s.t.Errorf("A costs %s (%v), want %s", product.PriceText(), err, want)
	}
}

func TestImportPreviewsAndThenApplies(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	const file = "货号,名称,售价\nA,杯,11\n"
	s.importFile(file, sheetcli.Import{DryRun: true}, "sku (from 货号)", "Not read: 名称", "A: 10.00 -> 11.00 CNY (+10.0%)", "Nothing was changed.")
	s.importFile(file, sheetcli.Import{Draft: true}, "/batches/3")
	s.answer = "\n"
	s.importFile(file, sheetcli.Import{}, "Apply? [y/N] Nothing was changed.")
	s.expectPrice("10.00")
	s.answer = "Y\n"
	s.importFile(file, sheetcli.Import{}, "Applied as batch")
	s.expectPrice("11.00")
}

func TestARefusalNamesTheFlagThatGetsPastIt(t *testing.T) {
	t.Parallel()
	for name, choices := range map[string]sheet.Choices{"one batch": {}, "upsert": upsert} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSession(t)
			run := sheetcli.Import{Choices: choices, ProblemsPath: filepath.Join(s.dir, "problems.csv")}
			s.importFile("sku,price,old price\nA,1,2\n", run, "failed: --price-column: Several columns hold prices")

			const file = "sku,price\nA,0\nB,\x1b[2J\n"
			s.importFile(file, run, "Line 3: price: “ [2J” is not a price.", "failed: rows with problems: 1", "--skip-errors")
			if saved, err := os.ReadFile(run.ProblemsPath); err != nil || !strings.Contains(string(saved), "\n3,price: ") {
				t.Errorf("problem rows: %q, %v", saved, err)
			}
			run.Options = batch.Options{SkipErrors: true}
			s.importFile(file, run, "Line 2: price:", "failed: prices that need confirmation: 1", "--confirm")
			s.expectPrice("10.00")
			run.Options.Confirm = true
			s.importFile(file, run, "1 changed", "1 invalid", "Applied")
			s.expectPrice("0.00")

			s.importFile("sku,price\nA,abc\n", run, "failed: no row of the file could be taken")

			run.ProblemsPath = filepath.Join(s.dir, "prices.csv")
			s.importFile(file, run, "failed: --problems names the file being imported")
		})
	}
}

func TestAGuardThatDoesNotBindStillWarns(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	sale := sheetcli.Import{EndsAt: s.db.Now().Add(time.Hour).Format(time.RFC3339), ProblemsPath: filepath.Join(s.dir, "problems.csv")}
	s.importFile("sku,sale price\nA,11\n", sale, "Line 2: price:", "Rows with a warning: 1.", "Applied")
	s.importFile("sku,price\nA,9\n", sheetcli.Import{Choices: upsert}, "Line 2: price:", "Rows with a warning: 1.", "Applied")
	s.importFile("sku,price\nB,0\n", sheetcli.Import{Choices: upsert, DryRun: true}, "failed: prices that need confirmation: 1")
}

func TestExportFollowsTheExtensionAndSparesTheLastGoodFile(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	path := filepath.Join(s.dir, "all.XLSX")
	var out strings.Builder
	export := func(run sheetcli.Export) error {
		return run.Run(t.Context(), s.db, sheetcli.Terminal{Out: &out}, testserver.Logger(t))
	}
	testserver.Must(t, export(sheetcli.Export{Path: path}))
	if err := export(sheetcli.Export{Path: path, BatchID: 99}); err == nil {
		t.Error("a batch that does not exist was exported")
	}
	workbook, err := os.ReadFile(path)
	if err != nil || !strings.HasPrefix(string(workbook), "PK") {
		t.Fatalf("not a workbook: %.20q, %v", workbook, err)
	}
	s.importFile(string(workbook), sheetcli.Import{}, "2 unchanged", "Nothing was changed.")

	out.Reset()
	testserver.Must(t, export(sheetcli.Export{Path: sheetcli.Stream, Filter: catalog.Filter{Search: "cup"}}))
	if _, rows, _ := strings.Cut(out.String(), "\n"); rows != "2,B,Cup,10.00,CNY,,,0,false,on_sale,,{},1,\n" {
		t.Errorf("exported %q", rows)
	}
}
