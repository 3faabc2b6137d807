package app

import (
	"fmt"
	"io"
	"net"
	"text/tabwriter"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/web/console/home"
)

// Welcome tells whoever started the instance how to use it.
func (a *App) Welcome(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(label, text string) { fmt.Fprintf(table, "  %s\t%s\n", label, text) }

	fmt.Fprintln(table, "\nShelflife is running.", a.mode())
	fmt.Fprintln(table)
	line("Console", a.ConsoleURL())
	if a.generatedPassword != "" {
		line("Sign in", access.FirstAdmin+" / "+a.generatedPassword+"  (shown only this once)")
	} else {
		line("Lost password", "shelflife user reset-password "+access.FirstAdmin)
	}
	if a.colleaguePassword != "" {
		line("Second person", home.DemoColleague+" / "+a.colleaguePassword+"  (to try approval)")
	}
	if !a.config.Passwords {
		line("Passwords are off", "to allow one for an hour: shelflife user allow-password "+access.FirstAdmin)
	}
	line("Get a product", "curl -i "+a.sampleURL())
	if command := a.sampleDelete(); command != "" {
		line("Raise an alert", command)
	}
	fmt.Fprintln(table)
	_ = table.Flush() // serving does not depend on anyone reading this
}

func (a *App) sampleURL() string { return a.APIURL() + "/api/v1/products/1" }

// sampleDelete is empty unless Redis is the embedded one: nobody is invited to
// try it on a real server.
func (a *App) sampleDelete() string {
	if a.redis.embedded == nil {
		return ""
	}
	host, port, _ := net.SplitHostPort(a.redis.embedded.Addr())
	if host == "127.0.0.1" {
		return "redis-cli -p " + port + " DEL " + a.cache.Key(1)
	}
	return "redis-cli -h " + host + " -p " + port + " DEL " + a.cache.Key(1)
}

// mode labels an installation that is not a production one.
func (a *App) mode() i18n.Phrase {
	current := a.settings.Current()
	switch {
	case a.config.Demo:
		return i18n.Say("Demo: sample products and traffic, TTL %s s ± %s s", settings.Seconds(current.TTL), settings.Seconds(current.Jitter))
	case a.db.IsSQLite() || a.redis.embedded != nil:
		return i18n.Say("Embedded mode: one machine only")
	}
	return i18n.Phrase{}
}
