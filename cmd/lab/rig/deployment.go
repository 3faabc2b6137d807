package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// Contender is a way to serve products: Shelflife, a strategy or a peer.
type Contender struct {
	Title string
	// At most one of these is set, to a name that its package knows. With
	// neither, the contender is the real `shelflife serve`.
	Strategy, Peer string
	// These are for Shelflife. Released runs the latest release in its place.
	Released   bool
	Flags      []string
	PublishNow bool
}

// IsShelflife reports whether the contender is the product itself.
func (c Contender) IsShelflife() bool { return c.Strategy == "" && c.Peer == "" }

// Plan describes a deployment.
type Plan struct {
	Contender
	Catalogue Catalogue
	TTL       time.Duration
	// With a Latency, the database is reached through a Tap.
	Latency *time.Duration
	// If Delayed, Redis is reached through a Delay.
	Delayed bool
}

// Jitter is a sixth of the TTL, as in Shelflife's defaults.
func (p Plan) Jitter() time.Duration { return (p.TTL / 6).Truncate(time.Second) }

// Deployment is a contender's instances, with a Redis of their own.
type Deployment struct {
	Plan
	Redis *redis.Client
	Tap   *Tap
	Delay *Delay

	rig       *Rig
	server    *process
	dbURL     string
	redisAddr string
	token     string
	instances []*Instance
	relays    []net.Listener
}

// Deploy starts an empty Redis, and as yet no instance.
func (r *Rig) Deploy(ctx context.Context, plan Plan) (_ *Deployment, err error) {
	d := &Deployment{Plan: plan, rig: r, dbURL: plan.Catalogue.URL()}
	var options []string
	if plan.IsShelflife() {
		options = []string{"--notify-keyspace-events", "KA"} // for the watcher
		if d.token, err = run(ctx, plan.Catalogue.shelflife, "token", "create", "--db", d.dbURL, "--role", "editor", "--name", rand.Text()); err != nil {
			return nil, err
		}
	}
	if d.server, d.Redis, err = r.startRedis(ctx, options...); err != nil {
		return nil, err
	}
	d.redisAddr = d.Redis.Options().Addr
	if plan.Delayed {
		if d.Delay, err = startDelay(d.redisAddr); err != nil {
			d.Stop()
			return nil, err
		}
		d.redisAddr = d.through(d.Delay.listener)
	}
	if plan.Latency != nil {
		if d.Tap, err = startTap(r.addr, *plan.Latency); err != nil {
			d.Stop()
			return nil, err
		}
		d.dbURL = plan.Catalogue.urlAt(d.through(d.Tap.listener))
	}
	return d, nil
}

// through returns a relay's address, and has Stop close it.
func (d *Deployment) through(relay net.Listener) string {
	d.relays = append(d.relays, relay)
	return relay.Addr().String()
}

// Start adds an instance.
func (d *Deployment) Start(ctx context.Context) (*Instance, error) {
	addr, _, addrErr := d.rig.freeAddr()
	console, _, consoleErr := d.rig.freeAddr()
	if err := errors.Join(addrErr, consoleErr); err != nil {
		return nil, err
	}
	in := &Instance{
		Addr: addr, console: console, token: d.token, publishNow: d.PublishNow,
		client: &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 64}},
	}
	program, args := d.Catalogue.shelflife, d.serveArgs(in)
	if !d.IsShelflife() {
		program, args, in.console = d.rig.lab, d.hostArgs(in), addr
	}
	var err error
	ready := func() error { return in.call(ctx, addr, "/readyz", nil, nil) }
	if in.process, err = d.rig.start(ctx, ready, program, args...); err != nil {
		return nil, fmt.Errorf("%s: %w", d.Title, err)
	}
	d.instances = append(d.instances, in)
	return in, nil
}

func (d *Deployment) serveArgs(in *Instance) []string {
	return slices.Concat([]string{
		"serve", "--db", d.dbURL, "--redis", "redis://" + d.redisAddr, "--api-addr", in.Addr, "--console-addr", in.console,
		"--ttl", d.TTL.String(), "--ttl-jitter", d.Jitter().String(), "--password-cost", "4",
	}, d.Flags)
}

func (d *Deployment) hostArgs(in *Instance) []string {
	what := "--strategy=" + d.Strategy
	if d.Peer != "" {
		what = "--peer=" + d.Peer
	}
	return []string{
		"host", what, "--db", d.dbURL, "--redis", d.redisAddr, "--addr", in.Addr,
		"--ttl", d.TTL.String(), "--jitter", d.Jitter().String(), "--products", strconv.Itoa(d.Catalogue.Products),
		"--leader=" + strconv.FormatBool(!slices.ContainsFunc(d.instances, (*Instance).running)),
	}
}

// RefuseWrites makes Redis fail every write and go on answering reads, as a
// primary does that has lost its replicas.
func (d *Deployment) RefuseWrites(ctx context.Context, refuse bool) error {
	replicas := map[bool]string{false: "0", true: "1"}
	return d.Redis.ConfigSet(ctx, "min-replicas-to-write", replicas[refuse]).Err()
}

// Gets is how many GETs Redis has run, in scripts too.
func (d *Deployment) Gets(ctx context.Context) (int, error) {
	stats := d.Redis.InfoMap(ctx, "commandstats")
	line := stats.Item("Commandstats", "cmdstat_get")
	if line == "" {
		return 0, stats.Err()
	}
	calls, _, _ := strings.Cut(strings.TrimPrefix(line, "calls="), ",")
	return strconv.Atoi(calls)
}

// KillRedis ends Redis as a crash would. It keeps nothing on disk.
func (d *Deployment) KillRedis() { d.server.Kill() }

// Stop stops the instances and their Redis.
func (d *Deployment) Stop() {
	if d.Tap != nil {
		d.Tap.Cut(false)
	}
	for _, in := range d.instances {
		in.client.CloseIdleConnections()
		if d.IsShelflife() {
			in.stop() // so that it hands back its job leases
		}
		in.Kill()
	}
	for _, relay := range d.relays {
		_ = relay.Close()
	}
	_ = d.Redis.Close()
	d.server.Kill()
}
