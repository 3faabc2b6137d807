package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/admin"
	"github.com/shelflife/shelflife/web/console"
)

// HTTPFlags describe the two listeners.
type HTTPFlags struct {
	APIAddr        string         `name:"api-addr" default:"127.0.0.1:8080" help:"Where customers' apps connect."`
	ConsoleAddr    string         `default:"127.0.0.1:8081" help:"Where the console, the admin API and /metrics are served."`
	ConsoleURL     string         `name:"console-url" placeholder:"URL" help:"The console's address as users type it, for links in messages. With https, cookies are marked secure."`
	TLSCert        string         `name:"tls-cert" placeholder:"FILE" and:"tls" help:"Serve both listeners over TLS with this PEM certificate chain."`
	TLSKey         string         `name:"tls-key" placeholder:"FILE" and:"tls" help:"The certificate's PEM key."`
	TrustedProxies []netip.Prefix `placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed, such as 10.0.0.0/24."`
	MaxConns       int            `default:"10000" help:"The most open connections on each listener. Further clients wait."`
	Drain          time.Duration  `default:"0s" help:"How long to go on serving, with /readyz failing, once told to stop. Set it above the load balancer's check interval."`
}

// How long a client may take over a request and its answer. The console's
// allows for a 50 MB upload on a slow line.
const (
	apiTimeout     = 15 * time.Second
	consoleTimeout = 10 * time.Minute
)

type httpPart struct {
	apiServer, consoleServer *web.Server
	apiMux, consoleMux       *web.Mux
	admin                    *admin.Router
	console                  *console.Router
	stopping                 atomic.Bool
	failed                   chan error
}

func (a *App) listen(context.Context) error {
	if err := checkConsoleURL(a.config.ConsoleURL); err != nil {
		return err
	}
	if a.config.MaxConns < 1 {
		return errors.New("--max-conns must be at least 1")
	}
	tlsConfig, err := a.config.tlsConfig()
	if err != nil {
		return err
	}
	listen := func(addr string, timeout time.Duration) (*web.Server, error) {
		return web.Listen(web.ServerConfig{Addr: addr, Timeout: timeout, MaxConns: a.config.MaxConns, TLS: tlsConfig.Clone(), Log: a.log})
	}
	if a.apiServer, err = listen(a.config.APIAddr, apiTimeout); err != nil {
		return fmt.Errorf("--api-addr: %w", err)
	}
	a.onStop(a.apiServer.Shutdown)
	if a.consoleServer, err = listen(a.config.ConsoleAddr, consoleTimeout); err != nil {
		return fmt.Errorf("--console-addr: %w", err)
	}
	a.onStop(a.consoleServer.Shutdown)
	return nil
}

func checkConsoleURL(text string) error {
	u, err := url.Parse(text)
	if text != "" && (err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.Trim(u.Path, "/") != "") {
		return errors.New("--console-url must be a scheme and a host with no path, such as https://prices.example.com")
	}
	return nil
}

func (f HTTPFlags) tlsConfig() (*tls.Config, error) {
	if f.TLSCert == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(f.TLSCert, f.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}

// route makes the routers that later steps mount their pages on.
func (a *App) route(context.Context) error {
	config := web.MuxConfig{Log: a.log, Ready: a.ready}
	for _, proxy := range a.config.TrustedProxies {
		network := &net.IPNet{IP: proxy.Addr().AsSlice(), Mask: net.CIDRMask(proxy.Bits(), proxy.Addr().BitLen())}
		config.TrustedProxies = append(config.TrustedProxies, network)
	}
	config.Observe = a.metrics.CustomerRequest
	a.apiMux = web.NewMux(config)
	config.Observe = a.metrics.ConsoleRequest
	a.consoleMux = web.NewMux(config)

	web.MountMetrics(a.consoleMux, a.metrics.Handler())
	a.admin = admin.NewRouter(a.consoleMux, a.access)
	a.console = console.NewRouter(a.consoleMux, "/admin/", console.Config{
		Access:       a.access,
		Translations: a.translations,
		Now:          a.db.Now,
		Zone:         func() *time.Location { return a.settings.Current().Location() },
		Mode:         a.mode,
		URL:          a.ConsoleURL(),
		LiveParts:    a.config.DBConns / 4,
	})
	return nil
}

// ready does not ask the database or Redis. Either can serve customers without
// the other, and their failure would take every instance out at once.
func (a *App) ready(context.Context) error {
	if a.stopping.Load() {
		return errors.New("it is shutting down")
	}
	return nil
}

func (a *App) serve(context.Context) error {
	a.failed = make(chan error, 2)
	go func() { a.failed <- a.apiServer.Serve(a.apiMux) }()
	go func() { a.failed <- a.consoleServer.Serve(a.consoleMux) }()
	a.onStop(func(ctx context.Context) {
		var servers sync.WaitGroup
		servers.Go(func() { a.apiServer.Shutdown(ctx) })
		servers.Go(func() { a.consoleServer.Shutdown(ctx) })
		servers.Wait()
	})
	return nil
}

// Run blocks until ctx ends or a listener fails, and then stops the instance.
func (a *App) Run(ctx context.Context) error {
	defer a.Stop()
	select {
	case err := <-a.failed:
		return err
	case <-ctx.Done():
	}
	a.log.Info("stopping")
	a.stopping.Store(true)
	a.apiServer.Drain()
	a.consoleServer.Drain()
	time.Sleep(a.config.Drain)
	return nil
}

// APIURL is where this instance answers customers.
func (a *App) APIURL() string { return a.apiServer.URL() }

// ConsoleListenerURL is where this instance answers staff and machines.
func (a *App) ConsoleListenerURL() string { return a.consoleServer.URL() }

// ConsoleURL is where users reach the console, with no slash at the end.
func (a *App) ConsoleURL() string {
	return cmp.Or(strings.TrimRight(a.config.ConsoleURL, "/"), a.ConsoleListenerURL())
}

// Routes lists the routes of the console and of the admin API that need a role.
func (a *App) Routes() []web.Route { return append(a.console.Routes(), a.admin.Routes()...) }
