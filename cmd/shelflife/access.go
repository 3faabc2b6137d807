package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/app"
	"github.com/shelflife/shelflife/internal/access"
)

type userCommand struct {
	Add           userAddCommand   `cmd:"" help:"Add a user."`
	List          userListCommand  `cmd:"" help:"List the users."`
	ResetPassword userResetCommand `cmd:"" help:"Give a user a new password, and sign them out everywhere."`
	AllowPassword userAllowCommand `cmd:"" help:"Let a user sign in by password for a while, despite --no-passwords."`
}

type tokenCommand struct {
	Create tokenCreateCommand `cmd:"" help:"Print a new API token. It cannot be shown again."`
}

type accessFlags struct {
	app.DatabaseFlags
}

func (f accessFlags) with(ctx context.Context, do func(*access.Store) error) error {
	db, err := f.Open(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	return do(access.NewStore(db))
}

// credentialFlags take the name as an argument or, like `token create`, as --name.
type credentialFlags struct {
	User     string `arg:"" optional:"" help:"The user's name."`
	Name     string `help:"The user's name, as a flag."`
	Password string `help:"Without it, one is generated and printed."`
	accessFlags
}

func (f credentialFlags) set(ctx context.Context, do func(store *access.Store, name, password string) error) error {
	password := cmp.Or(f.Password, access.NewPassword())
	err := f.with(ctx, func(store *access.Store) error { return do(store, cmp.Or(f.User, f.Name), password) })
	if err == nil && f.Password == "" {
		fmt.Println(password)
	}
	return err
}

type userAddCommand struct {
	Role access.Role `enum:"viewer,editor,admin" default:"editor" help:"viewer, editor or admin."`
	credentialFlags
}

func (c *userAddCommand) Run(ctx context.Context) error {
	return c.set(ctx, func(store *access.Store, name, password string) error {
		return store.AddUser(ctx, commandLine, name, c.Role, password)
	})
}

type userResetCommand struct {
	credentialFlags
}

func (c *userResetCommand) Run(ctx context.Context) error {
	return c.set(ctx, func(store *access.Store, name, password string) error {
		return store.SetPassword(ctx, commandLine, cmp.Or(name, access.FirstAdmin), password)
	})
}

type userListCommand struct {
	accessFlags
}

func (c *userListCommand) Run(ctx context.Context) error {
	return c.with(ctx, func(store *access.Store) error {
		users, err := store.Users(ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tROLE\tADDED")
		for _, user := range users {
			fmt.Fprintf(table, "%s\t%s\t%s\n", user.Name, user.Role, user.CreatedAt.Format(time.RFC3339))
		}
		return table.Flush()
	})
}

type tokenCreateCommand struct {
	Name string      `required:"" help:"What the token is for. History shows it."`
	Role access.Role `required:"" enum:"viewer,editor,admin" help:"viewer, editor or admin."`
	// Fields is a pointer so that an empty value is refused, not taken for no limit.
	Fields *string `placeholder:"FIELD,..." help:"The only fields that an editor's token may change, such as name,status. Without it, all."`
	accessFlags
}

func (c *tokenCreateCommand) Run(ctx context.Context) (err error) {
	var only catalog.Fields
	if c.Fields != nil {
		if only, err = catalog.ParseFields(*c.Fields); err != nil {
			return err
		}
	}
	return c.with(ctx, func(store *access.Store) error {
		secret, err := store.CreateLimitedToken(ctx, commandLine, c.Name, c.Role, only.String())
		if err == nil {
			fmt.Println(secret)
		}
		return err
	})
}
