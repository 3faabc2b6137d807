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

// listeners are the two addresses of an instance.
type listeners struct {
	flags        HTTPFlags
	api, console *web.Server
	draining     atomic.Bool
	// failed gets the error of a listener that has stopped serving.
	failed chan error
}

// listen binds both addresses, so that a port in use is the first thing reported.
func listen(life *lifecycle, flags HTTPFlags) (*listeners, error) {
	if err := checkConsoleURL(flags.ConsoleURL); err != nil {
		return nil, err
	}
	if flags.MaxConns < 1 {
		return nil, errors.New("--max-conns must be at least 1")
	}
	tlsConfig, err := flags.tlsConfig()
	if err != nil {
		return nil, err
	}
	bind := func(addr string, timeout time.Duration) (*web.Server, error) {
		return web.Listen(web.ServerConfig{Addr: addr, Timeout: timeout, MaxConns: flags.MaxConns, TLS: tlsConfig.Clone(), Log: life.log})
	}
	l := &listeners{flags: flags, failed: make(chan error, 2)}
	if l.api, err = bind(flags.APIAddr, apiTimeout); err != nil {
		return nil, fmt.Errorf("--api-addr: %w", err)
	}
	life.onStop(l.api.Shutdown)
	if l.console, err = bind(flags.ConsoleAddr, consoleTimeout); err != nil {
		return nil, fmt.Errorf("--console-addr: %w", err)
	}
	life.onStop(l.console.Shutdown)
	return l, nil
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

func (f HTTPFlags) proxies() (networks []*net.IPNet) {
	for _, proxy := range f.TrustedProxies {
		networks = append(networks, &net.IPNet{IP: proxy.Addr().AsSlice(), Mask: net.CIDRMask(proxy.Bits(), proxy.Addr().BitLen())})
	}
	return networks
}

func (l *listeners) serve(life *lifecycle, api, console *web.Mux) {
	go func() { l.failed <- l.api.Serve(api) }()
	go func() { l.failed <- l.console.Serve(console) }()
	life.onStop(func(ctx context.Context) {
		var servers sync.WaitGroup
		servers.Go(func() { l.api.Shutdown(ctx) })
		servers.Go(func() { l.console.Shutdown(ctx) })
		servers.Wait()
	})
}

// ready does not ask the database or Redis. Either can serve customers without
// the other, and their failure would take every instance out at once.
func (l *listeners) ready(context.Context) error {
	if l.draining.Load() {
		return errors.New("it is shutting down")
	}
	return nil
}

// drain goes on serving for --drain, while load balancers see /readyz fail.
func (l *listeners) drain() {
	l.draining.Store(true)
	l.api.Drain()
	l.console.Drain()
	time.Sleep(l.flags.Drain)
}

// APIURL is where this instance answers customers.
func (l *listeners) APIURL() string { return l.api.URL() }

// ConsoleListenerURL is where this instance answers staff and machines.
func (l *listeners) ConsoleListenerURL() string { return l.console.URL() }

// ConsoleURL is where users reach the console, with no slash at the end.
func (l *listeners) ConsoleURL() string {
	return cmp.Or(strings.TrimRight(l.flags.ConsoleURL, "/"), l.ConsoleListenerURL())
}
