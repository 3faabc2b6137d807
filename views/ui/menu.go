package ui

import (
	"strings"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
)

type menuSection struct {
	heading i18n.Text
	items   []menuItem
}

type menuItem struct {
	label i18n.Text
	path  string
	icon  string
	role  access.Role
}

var menu = []menuSection{
	{items: []menuItem{
		{"Home", "/", "layout-dashboard", access.Viewer},
	}},
	{heading: "Catalogue", items: []menuItem{
		{"Products", "/products", "package", access.Viewer},
		{"Batches", "/batches", "layers", access.Viewer},
		{"Sales", "/sales", "calendar-clock", access.Viewer},
		{"Import", "/imports", "upload", access.Editor},
		{"Fields", "/fields", "pencil", access.Viewer},
		{"Link", linkPath, "table-2", access.Viewer},
	}},
	{heading: "Monitoring", items: []menuItem{
		{"Overview", "/monitoring", "zap", access.Viewer},
		{"Cache", "/cache", "database", access.Viewer},
		{"Why the old price?", "/why", "circle-help", access.Viewer},
		{"Incidents", "/incidents", "siren", access.Viewer},
	}},
	{heading: "Administration", items: []menuItem{
		{"Settings", "/settings", "settings", access.Viewer},
		{"Channels", "/channels", "send", access.Admin},
		{"Users", "/users", "users", access.Admin},
		{"API tokens", "/tokens", "key-round", access.Admin},
		{"Audit log", "/audit", "scroll-text", access.Viewer},
	}},
}

// linkPath is in the menu only while there is a link.
const linkPath = "/link"

func (item menuItem) isFor(viewer *Viewer) bool {
	return viewer.Role.Includes(item.role) && (item.path != linkPath || viewer.Linked != nil)
}

func (item menuItem) holds(path string) bool {
	return path == item.path || strings.HasPrefix(path, item.path+"/")
}
