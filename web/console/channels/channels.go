// Package channels has the pages on which admins say where messages go.
package channels

import (
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/web/console"
)

// logLines is how much of the delivery log a page shows.
const logLines = 100

type pages struct {
	store *incident.Store
	desk  *incident.Desk
}

// Mount adds the pages to router.
func Mount(router *console.Router, store *incident.Store, desk *incident.Desk) {
	p := pages{store: store, desk: desk}
	router.Get(access.Admin, "/channels", p.showList)
	router.Get(access.Admin, "/channels/new", showNew)
	router.Post(access.Admin, "/channels", p.add)
	router.Post(access.Admin, "/channels/test", p.testNew)
	router.Get(access.Admin, "/channels/:id", p.showEdit)
	router.Post(access.Admin, "/channels/:id", p.update)
	router.Post(access.Admin, "/channels/:id/test", p.test)
	router.Post(access.Admin, "/channels/:id/remove", p.remove)
}
