package e2e

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// Dumps are written here because mariadb-dump's do not load into MySQL.

type column struct{ Name, Type string }

// schemaOf lists each table's columns, but for generated ones.
func schemaOf(t *testing.T, db *database.DB) map[string][]column {
	query := `SELECT table_name AS owner, column_name AS name, data_type AS type FROM information_schema.columns
		WHERE table_schema = DATABASE() AND extra <> 'STORED GENERATED' ORDER BY ordinal_position`
	if db.IsSQLite() {
		query = `SELECT t.name AS owner, c.name, c.type FROM sqlite_schema t, pragma_table_info(t.name) c
			WHERE t.type = 'table' AND t.name LIKE 'shelflife%' ORDER BY c.cid`
	}
	var found []struct{ Owner, Name, Type string }
	testserver.Must(t, db.Raw(query).Scan(&found).Error)
	schema := map[string][]column{}
	for _, c := range found {
		schema[c.Owner] = append(schema[c.Owner], column{c.Name, c.Type})
	}
	return schema
}

// rowsOf returns a table's rows as the database itself quotes them.
func rowsOf(t *testing.T, db *database.DB, table string, columns []column) (rows []string) {
	var literals []string
	for _, c := range columns {
		literal := "QUOTE(`" + c.Name + "`)"
		if strings.HasSuffix(c.Type, "blob") && !db.IsSQLite() {
			literal = "CONCAT('0x', HEX(`" + c.Name + "`))"
		}
		literals = append(literals, literal)
	}
	testserver.Must(t, db.Raw("SELECT CONCAT_WS(', ', "+strings.Join(literals, ", ")+") FROM "+table).Scan(&rows).Error)
	return rows
}

// MySQL wants the default of a text column in brackets, and MariaDB leaves them out.
var textDefault = regexp.MustCompile(`(text NOT NULL DEFAULT )('.*')`)

func definitionOf(t *testing.T, db *database.DB, table string) string {
	if db.IsSQLite() {
		var statements []string
		testserver.Must(t, db.Raw("SELECT sql FROM sqlite_schema WHERE tbl_name = ? AND sql IS NOT NULL ORDER BY rowid", table).Scan(&statements).Error)
		return strings.Join(statements, ";\n")
	}
	var statement string
	testserver.Must(t, db.Raw("SHOW CREATE TABLE "+table).Row().Scan(new(string), &statement))
	return textDefault.ReplaceAllString(statement, "$1($2)")
}

// dumpOf returns SQL that rebuilds db, and the tables that have no rows.
func dumpOf(t *testing.T, db *database.DB) (dump string, empty []string) {
	var sql strings.Builder
	if db.IsSQLite() {
		sql.WriteString("PRAGMA foreign_keys = OFF;\n")
	} else {
		sql.WriteString("SET foreign_key_checks = 0;\n")
	}
	schema := schemaOf(t, db)
	for _, table := range slices.Sorted(maps.Keys(schema)) {
		var names []string
		for _, c := range schema[table] {
			names = append(names, "`"+c.Name+"`")
		}
		rows := rowsOf(t, db, table, schema[table])
		if len(rows) == 0 {
			empty = append(empty, table)
		}
		fmt.Fprintf(&sql, "\n%s;\nINSERT INTO %s (%s) VALUES\n(%s);\n",
			definitionOf(t, db, table), table, strings.Join(names, ", "), strings.Join(rows, "),\n("))
	}
	return sql.String(), empty
}

// loadDump replaces a database with what a file holds, and does not migrate it.
func loadDump(t *testing.T, config database.Config, file string) *database.DB {
	dump, err := os.ReadFile(file)
	testserver.Must(t, err)
	if config.URL != "" {
		address, err := url.Parse(config.URL)
		testserver.Must(t, err)
		address.RawQuery = "multiStatements=true"
		config.URL = address.String()
		dump = append(fmt.Appendf(nil, "DROP DATABASE %[1]s; CREATE DATABASE %[1]s; USE %[1]s;\n", path.Base(address.Path)), dump...)
	} else {
		testserver.Must(t, os.RemoveAll(filepath.Join(config.DataDir, database.SQLiteFile)))
	}
	db, err := database.Open(t.Context(), config)
	testserver.Must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	_, err = db.Pool().ExecContext(t.Context(), string(dump))
	testserver.Must(t, err)
	return db
}
