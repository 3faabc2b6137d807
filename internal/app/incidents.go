package app

import "context"

// IncidentFlags are flags of `shelflife serve`.
type IncidentFlags struct{}

type incidentsPart struct{}

func (a *App) startIncidents(context.Context) error { return nil }
