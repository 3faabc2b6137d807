package signon

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"
)

const (
	// timeout bounds all that one page asks of the provider.
	timeout = 10 * time.Second
	// discoveryLifetime is short, so that people are told of an outage here, and
	// keys that the provider has withdrawn are soon forgotten.
	discoveryLifetime = time.Minute
	maxConns          = 8
	maxAnswerBytes    = 1 << 20
)

// Provider is the company's provider. It is contacted only when someone signs in.
type Provider struct {
	config Config
	log    *slog.Logger
	client *http.Client

	discovering singleflight.Group
	discovered  atomic.Pointer[discovery]
}

type discovery struct {
	*oidc.Provider
	at time.Time
}

// New returns the Provider of a Config that is valid.
func New(config Config, log *slog.Logger) *Provider {
	return &Provider{config: config, log: log, client: newClient()}
}

func (p *Provider) discover(ctx context.Context) (*oidc.Provider, error) {
	if last := p.discovered.Load(); last != nil && time.Since(last.at) < discoveryLifetime {
		return last.Provider, nil
	}
	// Others may be waiting for this call, so only the client's timeout ends it.
	_, err, _ := p.discovering.Do("", func() (any, error) {
		found, err := oidc.NewProvider(oidc.ClientContext(context.WithoutCancel(ctx), p.client), p.config.Issuer)
		if err == nil {
			p.discovered.Store(&discovery{Provider: found, at: time.Now()})
		}
		return nil, err
	})
	if err != nil {
		return nil, err
	}
	return p.discovered.Load().Provider, nil
}

func (c Config) oauth(found *oidc.Provider) *oauth2.Config {
	config := &oauth2.Config{
		ClientID: c.ClientID, ClientSecret: c.ClientSecret, Endpoint: found.Endpoint(),
		RedirectURL: c.RedirectURL(), Scopes: []string{oidc.ScopeOpenID},
	}
	for _, scope := range c.Scopes {
		if scope != "" && scope != oidc.ScopeOpenID {
			config.Scopes = append(config.Scopes, scope)
		}
	}
	if config.ClientSecret == "" {
		config.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return config
}

func newClient() *http.Client {
	return &http.Client{Timeout: timeout, Transport: guardedTransport{&http.Transport{
		Proxy: http.ProxyFromEnvironment, MaxConnsPerHost: maxConns, TLSHandshakeTimeout: timeout, DisableKeepAlives: true,
	}}}
}

// guardedTransport sends no secret in the clear, and reads no answer without end.
type guardedTransport struct{ next http.RoundTripper }

func (t guardedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !isProtected(request.URL.String()) {
		return nil, errors.New("the provider named an address that is not https")
	}
	response, err := t.next.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
	}
	return response, err
}
