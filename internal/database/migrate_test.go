package database_test

import (
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/migrations"
)

var (
	comments = regexp.MustCompile(`--.*`)
	isDDL    = regexp.MustCompile(`^(CREATE|ALTER|DROP|RENAME|TRUNCATE)\b`)
)

// statementsOf returns a MySQL migration's version and statements.
func statementsOf(t *testing.T, file string) (version int, statements []string) {
	text, err := fs.ReadFile(migrations.Files, file)
	testserver.Must(t, err)
	version, err = strconv.Atoi(strings.TrimPrefix(file, "mysql/")[:4])
	testserver.Must(t, err)
	for statement := range strings.SplitSeq(comments.ReplaceAllString(string(text), ""), ";") {
		if statement = strings.TrimSpace(statement); statement != "" {
			statements = append(statements, statement)
		}
	}
	return version, statements
}

// schemaOf returns each table's definition and number of rows.
func schemaOf(t *testing.T, db *database.DB) map[string]string {
	var tables []string
	testserver.Must(t, db.Raw("SHOW TABLES").Scan(&tables).Error)
	schema := map[string]string{}
	for _, table := range tables {
		var definition, rows string
		testserver.Must(t, db.Raw("SHOW CREATE TABLE "+table).Row().Scan(new(string), &definition))
		testserver.Must(t, db.Raw("SELECT COUNT(*) FROM "+table).Scan(&rows).Error)
		columns, _, _ := strings.Cut(definition, " ENGINE=")
		columns = strings.ReplaceAll(columns, " CHARACTER SET utf8mb4", "") // MySQL spells it out after a restore
		schema[table] = columns + " with rows: " + rows
	}
	return schema
}

// The first start is killed between the version table and its first row. Every
// later one is killed between a DDL statement and its record.
func TestAMigrationKilledBeforeAnyOfItsRecordsResumes(t *testing.T) {
	t.Parallel()
	db, err := database.Open(t.Context(), database.Config{URL: testserver.MariaDBURL(t)})
	testserver.Must(t, err)
	defer db.Close()
	clean := testserver.MariaDB(t)
	var versionTable string
	testserver.Must(t, clean.Raw("SHOW CREATE TABLE shelflife_migrations").Row().Scan(new(string), &versionTable))
	testserver.Must(t, db.Exec(versionTable).Error)

	// The constraint stops Migrate when it comes to record the given version.
	stopBefore := func(version int) {
		testserver.Must(t, db.Exec("ALTER TABLE shelflife_migrations ADD CONSTRAINT killed CHECK (version_id < "+strconv.Itoa(version)+")").Error)
		if err := db.Migrate(t.Context()); err == nil || !strings.Contains(err.Error(), "killed") {
			t.Fatalf("on the way to migration %d: %v", version, err)
		}
		testserver.Must(t, db.Exec("ALTER TABLE shelflife_migrations DROP CONSTRAINT killed").Error)
	}
	files, err := fs.Glob(migrations.Files, "mysql/*.sql")
	testserver.Must(t, err)
	for _, file := range files {
		version, statements := statementsOf(t, file)
		for _, statement := range statements {
			if isDDL.MatchString(statement) && len(statements) > 1 {
				t.Errorf("%s has a DDL statement beside another, so a crash could leave it half done", file)
			}
		}
		stopBefore(version)
	}

	testserver.Must(t, db.Migrate(t.Context()))
	if diff := cmp.Diff(schemaOf(t, clean), schemaOf(t, db)); diff != "" {
		t.Errorf("the resumed schema differs:\n%s", diff)
	}
}

func TestATableInUseIsNotTakenForAKilledMigration(t *testing.T) {
	t.Parallel()
	db := testserver.MariaDB(t)
	testserver.Must(t, db.Exec(addLease, "holder").Error)
	testserver.Must(t, db.Exec("DROP TABLE shelflife_migrations").Error)
	if err := db.Migrate(t.Context()); err == nil || !strings.Contains(err.Error(), "shelflife_job_leases has rows") {
		t.Errorf("Migrate = %v, want a refusal", err)
	}
}
