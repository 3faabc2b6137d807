// Package locales holds the translations, in a file for each area.
package locales

import "embed"

// Files is what i18n.Load reads.
//
//go:embed en/*.toml zh/*.toml
var Files embed.FS
