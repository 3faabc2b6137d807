package app

import (
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/joblease"
)

// Changes returns the change log.
func (a *App) Changes() *changelog.Log { return a.catalog.changes }

func startChangeLog(life *lifecycle, leases *joblease.Leases, changes *changelog.Log) {
	life.background(changes.Run)
	life.onOneInstance(leases, "change_log", changes.RunAppender)
}
