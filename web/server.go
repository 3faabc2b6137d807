package web

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/net/netutil"
)

// Limits that both listeners put on slow or greedy clients.
const (
	headerTimeout  = 5 * time.Second
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10
)

// ServerConfig describes one listener.
type ServerConfig struct {
	Addr string
	// Timeout bounds reading a request, and writing its answer.
	Timeout time.Duration
	// MaxConns bounds open connections. Further clients wait for one to close.
	MaxConns int
	// TLS is nil for plain HTTP.
	TLS *tls.Config
	Log *slog.Logger
}

// Server is a listener and the HTTP server behind it.
type Server struct {
	listener net.Listener
	server   *http.Server
	secure   bool
	draining atomic.Bool
}

// Listen binds the address, so that a port in use is the first thing reported.
func Listen(config ServerConfig) (*Server, error) {
	listener, err := net.Listen("tcp", config.Addr)
	if err != nil {
		return nil, err
	}
	return newServer(listener, config), nil
}

func newServer(listener net.Listener, config ServerConfig) *Server {
	listener = lazyListener{netutil.LimitListener(listener, config.MaxConns)}
	return &Server{listener: listener, secure: config.TLS != nil, server: &http.Server{
		TLSConfig:         config.TLS,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       config.Timeout,
		WriteTimeout:      config.Timeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(config.Log.Handler(), slog.LevelWarn),
	}}
}

// URL returns an address at which this machine can reach the server.
func (s *Server) URL() string {
	host, port, _ := net.SplitHostPort(s.listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	scheme := "http://"
	if s.secure {
		scheme = "https://"
	}
	return scheme + net.JoinHostPort(host, port)
}

// Serve answers requests until Shutdown.
func (s *Server) Serve(handler http.Handler) error {
	s.server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.draining.Load() {
			w.Header().Set("Connection", "close")
		}
		handler.ServeHTTP(w, r)
	})
	var err error
	if s.secure {
		err = s.server.ServeTLS(s.listener, "", "")
	} else {
		err = s.server.Serve(s.listener)
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// Drain makes each client close its connection after its next answer, so that
// none is about to reuse one at the moment of Shutdown.
func (s *Server) Drain() { s.draining.Store(true) }

// Shutdown lets requests in progress finish until ctx ends, then cuts them off.
func (s *Server) Shutdown(ctx context.Context) {
	if s.server.Shutdown(ctx) != nil {
		_ = s.server.Close()
	}
	_ = s.listener.Close() // in case it was never served
}
