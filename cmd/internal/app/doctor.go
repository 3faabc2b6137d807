package app

import (
	"context"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/monitor/doctor"
)

// DoctorConfig is the flags of `shelflife doctor`: those of serve that say
// where the servers are, so that the same environment does for both.
type DoctorConfig struct {
	DatabaseFlags `group:"Database"`
	LinkFlag      `group:"Database"`
	RedisFlags    `group:"Redis"`
	WatchFlags    `group:"Watcher"`
	SignOnFlags   `group:"Company sign-on"`
	ConsoleURL    string   `name:"console-url" placeholder:"URL" group:"Company sign-on" help:"The console's address as users type it."`
	RedisAdmins   []string `placeholder:"USER" help:"Redis users who are meant to be able to delete anything."`
}

// Examine checks the deployment. The error is for flags that cannot be read.
func (c DoctorConfig) Examine(ctx context.Context) (report doctor.Report, err error) {
	config := doctor.Config{
		Database: database.Config{URL: c.DB, DataDir: c.DataDir, MaxConns: max(c.DBConns, minDBConns)},
		Prefix:   c.KeyPrefix, Watch: c.Watch, Admins: c.RedisAdmins, LinkFile: c.Link,
	}
	if config.WatchPrefixes, err = c.WatchedPrefixes(); err != nil {
		return nil, err
	}
	if config.SignOn, err = c.signOnConfig(c.ConsoleURL); err != nil {
		return nil, err
	}
	if c.Redis != "" || c.WatchRedis != "" {
		if config.Service, config.Watcher, err = c.accounts(c.Redis); err != nil {
			return nil, err
		}
	}
	return doctor.Examine(ctx, config), nil
}
