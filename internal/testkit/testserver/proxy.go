package testserver

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/rs/zerolog"
)

// Proxy stands between a client and a server, to make the network fail.
type Proxy struct {
	Addr string

	proxy *toxiproxy.Proxy
}

// StartProxy starts a proxy for the server at upstream.
func StartProxy(t testing.TB, upstream string) *Proxy {
	t.Helper()
	p := &Proxy{Addr: FreeAddr(t)}
	p.proxy = toxiproxy.NewProxy(toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop()), "test", p.Addr, upstream)
	p.Mend(t)
	t.Cleanup(p.Cut)
	return p
}

// Delay holds back every answer for so long. Zero ends the delay.
func (p *Proxy) Delay(t testing.TB, delay time.Duration) {
	t.Helper()
	p.proxy.Toxics.ResetToxics(t.Context())
	if delay > 0 {
		toxic := fmt.Sprintf(`{"type": "latency", "stream": "downstream", "attributes": {"latency": %d}}`, delay.Milliseconds())
		_, err := p.proxy.Toxics.AddToxicJson(strings.NewReader(toxic))
		Must(t, err)
	}
}

// Cut closes every connection and refuses new ones.
func (p *Proxy) Cut() { p.proxy.Stop() }

// Redirect closes every connection, and sends new ones to another server.
func (p *Proxy) Redirect(t testing.TB, upstream string) {
	t.Helper()
	p.Cut()
	p.proxy.Upstream = upstream
	p.Mend(t)
}

// Mend undoes Cut.
func (p *Proxy) Mend(t testing.TB) {
	t.Helper()
	Must(t, p.proxy.Start())
}
