package testserver

import (
	"testing"

	"github.com/shelflife/shelflife/internal/database"
)

// EachDatabase runs test on SQLite and on MariaDB, side by side, each time with
// a migrated database of its own.
func EachDatabase(t *testing.T, test func(t *testing.T, db *database.DB)) {
	t.Helper()
	for name, open := range map[string]func(testing.TB) *database.DB{"sqlite": SQLite, "mariadb": MariaDB} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t))
		})
	}
}

// SQLite returns a new, migrated SQLite database.
func SQLite(t testing.TB) *database.DB {
	t.Helper()
	return OpenDatabase(t, database.Config{DataDir: t.TempDir()})
}

// MariaDB returns a new, migrated database on the package's shared server.
func MariaDB(t testing.TB) *database.DB {
	t.Helper()
	return OpenDatabase(t, database.Config{URL: MariaDBURL(t)})
}

// OpenDatabase opens and migrates a database, and closes it when the test ends.
func OpenDatabase(t testing.TB, config database.Config) *database.DB {
	t.Helper()
	db, err := database.Open(t.Context(), config)
	Must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	Must(t, db.Migrate(t.Context()))
	return db
}
