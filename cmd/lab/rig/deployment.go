package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// Contender is a way to serve products: Shelflife, a strategy or a peer.
type Contender struct {
	Title string
	// At most one of these is set, to a name that its package knows. With
	// neither, the contender is the real `shelflife serve`.
	Strategy, Peer string
	// Flags and PublishNow are for Shelflife.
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
}

// Jitter is a sixth of the TTL, as in Shelflife's defaults.
func (p Plan) Jitter() time.Duration { return (p.TTL / 6).Truncate(time.Second) }

// Deployment is a contender's instances, with a Redis of their own.
type Deployment struct {
	Plan
	Redis *redis.Client
	Tap   *Tap

	rig       *Rig
	server    *process
	dbURL     string
	token     string
	instances []*Instance
}

// Deploy starts an empty Redis, and as yet no instance.
func (r *Rig) Deploy(ctx context.Context, plan Plan) (_ *Deployment, err error) {
	d := &Deployment{Plan: plan, rig: r, dbURL: plan.Catalogue.URL()}
	var options []string
	if plan.IsShelflife() {
		options = []string{"--notify-keyspace-events", "KA"} // for the watcher
		if d.token, err = r.run(ctx, "token", "create", "--db", d.dbURL, "--role", "editor", "--name", rand.Text()); err != nil {
			return nil, err
		}
	}
	if d.server, d.Redis, err = r.startRedis(ctx, options...); err != nil {
		return nil, err
	}
	if plan.Latency != nil {
		if d.Tap, err = startTap(r.addr, *plan.Latency); err != nil {
			d.Stop()
			return nil, err
		}
		d.dbURL = plan.Catalogue.urlAt(d.Tap.listener.Addr().String())
	}
	return d, nil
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
	program, args := d.rig.shelflife, d.serveArgs(in)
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
		"serve", "--db", d.dbURL, "--redis", "redis://" + d.Redis.Options().Addr, "--api-addr", in.Addr, "--console-addr", in.console,
		"--ttl", d.TTL.String(), "--ttl-jitter", d.Jitter().String(), "--password-cost", "4",
	}, d.Flags)
}

func (d *Deployment) hostArgs(in *Instance) []string {
	what := "--strategy=" + d.Strategy
	if d.Peer != "" {
		what = "--peer=" + d.Peer
	}
	return []string{
		"host", what, "--db", d.dbURL, "--redis", d.Redis.Options().Addr, "--addr", in.Addr,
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

// KillRedis ends Redis as a crash would. It keeps nothing on disk.
func (d *Deployment) KillRedis() { d.server.Kill() }

// Stop stops the instances and their Redis.
func (d *Deployment) Stop() {
	for _, in := range d.instances {
		in.client.CloseIdleConnections()
		if d.IsShelflife() {
			in.stop() // so that it hands back its job leases
		}
		in.Kill()
	}
	if d.Tap != nil {
		_ = d.Tap.listener.Close()
	}
	_ = d.Redis.Close()
	d.server.Kill()
}
