// Package migrations holds the schema, as numbered SQL files for each database.
//
// A released file is never edited. MySQL commits DDL at once, so a file of its
// has either one DDL statement or none: a crash then leaves nothing half done.
package migrations

import "embed"

// Files has a folder for each database: mysql and sqlite.
//
//go:embed mysql/*.sql sqlite/*.sql
var Files embed.FS
