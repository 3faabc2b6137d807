// Package command forwards to [sheetcli].
//
// Deprecated: use github.com/shelflife/shelflife/cmd/sheetcli.
package command

import "github.com/shelflife/shelflife/cmd/sheetcli"

type (
	// Terminal is [sheetcli.Terminal].
	Terminal = sheetcli.Terminal
	// Import is [sheetcli.Import].
	Import = sheetcli.Import
	// Export is [sheetcli.Export].
	Export = sheetcli.Export
)

// Stream is [sheetcli.Stream].
const Stream = sheetcli.Stream
