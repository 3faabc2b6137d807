// Package soak tests Shelflife as processes, which can be killed.
package soak

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/shelflife/shelflife/cmd/internal/app"
	"github.com/shelflife/shelflife/internal/redisconn"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// asServer makes the test binary act as `shelflife serve`, which spares a build.
const asServer = "SHELFLIFE_TEST_AS_SERVER"

// fileSizeLimit, in bytes, makes that server's disk seem to fill.
const fileSizeLimit = "SHELFLIFE_TEST_FILE_SIZE_LIMIT"

func TestMain(m *testing.M) {
	if os.Getenv(asServer) == "" {
		testserver.Main(m)
	} else if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve() error {
	if limit, err := strconv.ParseUint(os.Getenv(fileSizeLimit), 10, 64); err == nil {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
			return err
		}
	}
	var config app.Config
	kong.Parse(&config)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	redisconn.LogTo(slog.Default())
	running, err := app.Start(ctx, config, slog.Default())
	if err != nil {
		return err
	}
	return running.Run(ctx)
}
