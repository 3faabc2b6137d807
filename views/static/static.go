// Package static holds the console's styles, scripts and icons, in the binary.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"sync"
)

// Files are served under Root.
//
//go:embed logo.svg css js vendor
var Files embed.FS

// Root is the URL path of Files. It changes with their content, so browsers
// may keep them for ever.
var Root = sync.OnceValue(func() string {
	digest := sha256.New()
	for _, name := range append(glob("*.svg"), glob("*/*")...) {
		content, _ := Files.ReadFile(name) // embedded files always read
		digest.Write(content)
	}
	return "/static/" + hex.EncodeToString(digest.Sum(nil)[:6]) + "/"
})

// Styles lists the style sheets that every page loads.
func Styles() []string { return append(glob("vendor/*.css"), glob("css/*.css")...) }

// Modules lists the scripts that every page loads. Each finds its own elements.
func Modules() []string { return glob("js/*.js") }

func glob(pattern string) []string {
	names, _ := fs.Glob(Files, pattern) // fails only on a malformed pattern
	return names
}
