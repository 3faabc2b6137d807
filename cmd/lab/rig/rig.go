// Package rig starts what an experiment runs on: MariaDB, Redis, and each
// contender as a process of its own, all on loopback.
package rig

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	_ "github.com/go-sql-driver/mysql" // the driver behind sql.Open
	"github.com/prometheus/procfs"
	"github.com/redis/go-redis/v9"
)

const adminConns = 16

// Rig is a running MariaDB, and the means to start the rest.
type Rig struct {
	shelflife, released, lab, redisServer string // programs
	temp                                  string

	life       context.Context
	end        context.CancelFunc
	maria      *process
	addr       string
	admin      *sql.DB
	catalogues sync.Map // the names of those that are ready
}

// Start starts MariaDB. Its data goes with Stop, unless dataDir is given.
// Without a released binary, no contender may be Released.
func Start(ctx context.Context, shelflife, released, dataDir string) (*Rig, error) {
	r := &Rig{shelflife: shelflife, released: released}
	r.life, r.end = context.WithCancel(context.WithoutCancel(ctx))
	var labErr, redisErr, tempErr error
	r.lab, labErr = os.Executable()
	r.redisServer, redisErr = find("redis-server")
	r.temp, tempErr = os.MkdirTemp("", "shelflife-lab-")
	err := errors.Join(labErr, redisErr, tempErr)
	if err == nil {
		err = r.startMariaDB(ctx, cmp.Or(dataDir, filepath.Join(r.temp, "data")))
	}
	if err != nil {
		r.Stop()
		return nil, err
	}
	return r, nil
}

func (r *Rig) startMariaDB(ctx context.Context, dataDir string) (err error) {
	program, findErr := find("mariadbd")
	addr, port, addrErr := r.freeAddr()
	dataDir, pathErr := filepath.Abs(dataDir)
	if err := errors.Join(findErr, addrErr, pathErr, os.MkdirAll(dataDir, 0o700)); err != nil {
		return err
	}
	r.addr = addr
	if r.admin, err = sql.Open("mysql", "root@tcp("+addr+")/?interpolateParams=true"); err != nil {
		return err
	}
	r.admin.SetMaxOpenConns(adminConns)
	r.admin.SetMaxIdleConns(adminConns)
	args := []string{
		"--no-defaults", "--datadir=" + dataDir, "--tmpdir=" + r.temp, "--socket=" + filepath.Join(r.temp, "socket"),
		"--bind-address=127.0.0.1", "--port=" + port, "--skip-grant-tables", "--max-connections=2000",
		"--log-bin=" + filepath.Join(r.temp, "binlog"), "--binlog-format=ROW", "--server-id=1",
		// Every catalogue fits in memory, and no commit waits for the disk.
		"--innodb-buffer-pool-size=2G", "--innodb-flush-log-at-trx-commit=2", "--innodb-doublewrite=0", "--loose-debug-no-sync",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--user=root")
	}
	r.maria, err = r.start(ctx, func() error { return r.admin.PingContext(ctx) }, program, args...)
	return err
}

// Stop stops MariaDB, and removes what the rig has written.
func (r *Rig) Stop() {
	r.end()
	if r.maria != nil {
		_ = r.admin.Close()
		r.maria.stop()
	}
	_ = os.RemoveAll(r.temp)
}

// CanRun reports whether the rig has the contender's program.
func (r *Rig) CanRun(c Contender) bool { return !c.Released || r.released != "" }

// run runs a subcommand of a shelflife, and returns what it prints.
func run(ctx context.Context, shelflife string, args ...string) (string, error) {
	cmd := command(ctx, shelflife, args...)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("shelflife %s: %w: %s", args[0], err, &complaint)
	}
	return strings.TrimSpace(string(output)), nil
}

// Selects is how many SELECT statements MariaDB has run, for anyone.
func (r *Rig) Selects(ctx context.Context) (count int, err error) {
	var name string
	err = r.admin.QueryRowContext(ctx, "SHOW GLOBAL STATUS LIKE 'Com_select'").Scan(&name, &count)
	return count, err
}

// Machine describes the hardware and the servers.
func (r *Rig) Machine(ctx context.Context) (string, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return "", fmt.Errorf("the lab needs Linux: %w", err)
	}
	memory, err := proc.Meminfo()
	if err != nil {
		return "", err
	}
	var maria string
	if err := r.admin.QueryRowContext(ctx, "SELECT SUBSTRING_INDEX(VERSION(), '-', 1)").Scan(&maria); err != nil {
		return "", err
	}
	server, client, err := r.startRedis(ctx)
	if err != nil {
		return "", err
	}
	defer server.Kill()
	defer client.Close()
	return fmt.Sprintf("%d cores, %.0f GiB, %s/%s, %s, Redis %s, MariaDB %s", runtime.NumCPU(), float64(*memory.MemTotalBytes)/(1<<30),
		runtime.GOOS, runtime.GOARCH, runtime.Version(), client.InfoMap(ctx, "server").Item("Server", "redis_version"), maria), nil
}

func (r *Rig) startRedis(ctx context.Context, options ...string) (*process, *redis.Client, error) {
	addr, port, err := r.freeAddr()
	if err != nil {
		return nil, nil, err
	}
	args := append([]string{"--bind", "127.0.0.1", "--port", port, "--dir", r.temp, "--save", ""}, options...)
	server, err := r.start(ctx, func() error { return listening(addr) }, r.redisServer, args...)
	if err != nil {
		return nil, nil, err
	}
	return server, redis.NewClient(&redis.Options{Addr: addr}), nil
}
