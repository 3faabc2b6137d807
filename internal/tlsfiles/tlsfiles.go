// Package tlsfiles reads the TLS parameters that the URLs of Redis and of the
// database share.
package tlsfiles

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/url"
	"os"
)

// Given reports whether the query names any file.
func Given(query url.Values) bool {
	return query.Has("ca_file") || query.Has("cert_file") || query.Has("key_file")
}

// Load returns a client's configuration that trusts ca_file, or else the
// system's authorities, and presents cert_file and key_file if they are given.
func Load(query url.Values) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if file := query.Get("ca_file"); file != "" {
		pem, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("ca_file: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("ca_file: %s holds no PEM certificate", file)
		}
	}
	if query.Has("cert_file") || query.Has("key_file") {
		certificate, err := tls.LoadX509KeyPair(query.Get("cert_file"), query.Get("key_file"))
		if err != nil {
			return nil, fmt.Errorf("cert_file and key_file: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}
