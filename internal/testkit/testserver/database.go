package testserver

import (
	"os"
	"path/filepath"
	"sync"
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
	return OpenDatabase(t, database.Config{DataDir: DataDir(t)})
}

// DataDir returns a new data directory, with a copy of a migrated SQLite database.
func DataDir(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	Must(t, os.WriteFile(filepath.Join(dir, database.SQLiteFile), sqliteTemplate(t), 0o600))
	return dir
}

var template struct {
	sync.Mutex
	file []byte
}

// sqliteTemplate migrates once for a package's tests, since migrating costs more than most tests.
func sqliteTemplate(t testing.TB) []byte {
	t.Helper()
	template.Lock()
	defer template.Unlock()
	if template.file == nil {
		dir := t.TempDir()
		Must(t, OpenDatabase(t, database.Config{DataDir: dir}).Close())
		file, err := os.ReadFile(filepath.Join(dir, database.SQLiteFile))
		Must(t, err)
		template.file = file
	}
	return template.file
}

// MariaDB returns a new, migrated database on the package's shared server.
func MariaDB(t testing.TB) *database.DB {
	t.Helper()
	return OpenDatabase(t, database.Config{URL: MigratedMariaDBURL(t)})
}

// LockProduct holds a product's row on MySQL until release is called or the test
// ends. Unlike Shelflife's own sessions, it may be silent for as long as it likes.
func LockProduct(t testing.TB, db *database.DB, id int64) (release func()) {
	t.Helper()
	tx := db.Begin()
	release = func() { tx.Rollback() }
	t.Cleanup(release)
	Must(t, tx.Exec("SET wait_timeout = 3600").Error)
	Must(t, tx.Exec("UPDATE shelflife_products SET weight = weight + 1 WHERE id = ?", id).Error)
	return release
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
