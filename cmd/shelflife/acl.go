package main

import (
	"fmt"
	"os"

	"github.com/shelflife/shelflife/cmd/internal/app"
	"github.com/shelflife/shelflife/monitor/redisacl"
)

type aclCommand struct {
	app.KeyPrefixFlag
	app.WatchPrefixFlag
	Commands        bool   `help:"Print ACL SETUSER commands to pipe into redis-cli, instead of lines for redis.conf or an ACL file."`
	RedisDB         int    `name:"redis-db" placeholder:"N" help:"The number of the Redis database, if not 0."`
	TeamPrefix      string `default:"team:" help:"What the other team's own keys begin with."`
	ServicePassword string `help:"Without it, one is generated."`
	WatcherPassword string `help:"Without it, one is generated."`
	TeamPassword    string `help:"Without it, one is generated."`
	AllowTrace      bool   `default:"true" negatable:"" help:"Let the watcher run MONITOR for a trace. It shows every value on the server."`
	app.EnableNotificationsFlag
}

// aclAdvice goes to standard error, since an ACL file may hold no comments.
const aclAdvice = `
Load these users on every Redis node, replicas too. Each password follows its ">".
  shelflife        for --redis: its only write is SETEX
  shelflife-watch  for --watch-redis
  other-team       a template for everyone else: free with its own keys, read-only on the cache
An ACL cannot take keys away, so any user with ~* can still delete entries.
"shelflife doctor" lists those users.
`

func (c *aclCommand) Run() error {
	watched, err := c.WatchedPrefixes()
	if err != nil {
		return err
	}
	accounts, err := redisacl.UsersWatching(redisacl.Config{
		Prefix: c.KeyPrefix, DB: c.RedisDB, TeamPrefix: c.TeamPrefix,
		ServicePassword: c.ServicePassword, WatcherPassword: c.WatcherPassword, TeamPassword: c.TeamPassword,
		NoTrace: !c.AllowTrace, EnableNotifications: c.EnableNotifications,
	}, watched...)
	if err != nil {
		return err
	}
	if c.Commands {
		fmt.Print(accounts.Commands())
	} else {
		fmt.Print(accounts.Lines())
	}
	fmt.Fprint(os.Stderr, aclAdvice)
	return nil
}
