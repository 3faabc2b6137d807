package testserver

import (
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/shelflife/shelflife/internal/database"
)

// MigratedMariaDBURL is MariaDBURL with the schema in place. It is copied from a
// template, which takes half the time of migrating.
func MigratedMariaDBURL(t testing.TB) string {
	t.Helper()
	script, address := mariaDBTemplate(t), MariaDBURL(t)
	Must(t, shared.server.exec("USE "+path.Base(address)+";"+script))
	return address
}

var copyScript struct {
	sync.Mutex
	text string
}

// mariaDBTemplate migrates once for a package's tests, and returns the statements that copy the result.
func mariaDBTemplate(t testing.TB) string {
	t.Helper()
	copyScript.Lock()
	defer copyScript.Unlock()
	if copyScript.text != "" {
		return copyScript.text
	}
	address := MariaDBURL(t)
	db := OpenDatabase(t, database.Config{URL: address})
	var tables []string
	Must(t, db.Raw("SHOW TABLES").Scan(&tables).Error)
	statements := []string{"SET foreign_key_checks = 0"}
	for _, table := range tables {
		var definition string
		var hasRows bool
		Must(t, db.Raw("SHOW CREATE TABLE "+table).Row().Scan(&table, &definition))
		Must(t, db.Raw("SELECT EXISTS (SELECT 1 FROM "+table+")").Row().Scan(&hasRows))
		if statements = append(statements, definition); hasRows {
			statements = append(statements, "INSERT INTO "+table+" SELECT * FROM "+path.Base(address)+"."+table)
		}
	}
	copyScript.text = strings.Join(append(statements, "UPDATE shelflife_installation SET token = UUID()"), ";")
	return copyScript.text
}
