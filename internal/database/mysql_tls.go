package database

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/shelflife/shelflife/internal/tlsfiles"
)

// tlsNames maps the spellings that providers and other clients use, in lower
// case and without - or _, to ours.
var tlsNames = map[string]string{
	"sslmode": "ssl-mode",
	"cafile":  "ca_file", "sslca": "ca_file",
	"certfile": "cert_file", "sslcert": "cert_file",
	"keyfile": "key_file", "sslkey": "key_file",
}

// driverModes gives the ssl-mode for each value of the driver's own parameter, tls.
var driverModes = map[string]string{
	"false": "DISABLED", "preferred": "PREFERRED", "skip-verify": "REQUIRED", "true": "VERIFY_IDENTITY",
}

type encryption struct {
	config   *tls.Config // nil for none
	optional bool        // go on without it if the server has none
}

// takeTLS reads and removes the query's TLS parameters. The modes are those of
// MySQL's own client, except that a ca_file is never ignored.
func takeTLS(query url.Values) (encryption, error) {
	given := url.Values{}
	for name, values := range query {
		if ours, ok := tlsNames[strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))]; ok {
			given[ours] = values
			query.Del(name)
		}
	}
	switch {
	case len(given) == 0:
		return encryption{}, nil
	case given.Has("ssl-mode") && query.Has("tls"):
		return encryption{}, errors.New("give ssl-mode or tls, not both")
	}
	mode := cmp.Or(given.Get("ssl-mode"), driverModes[query.Get("tls")], query.Get("tls"), "VERIFY_IDENTITY")
	query.Del("tls")

	config, err := tlsfiles.Load(given)
	if err != nil {
		return encryption{}, err
	}
	switch mode = strings.ToUpper(mode); mode {
	case "DISABLED":
		if tlsfiles.Given(given) {
			return encryption{}, errors.New("ca_file, cert_file and key_file need TLS, which the URL turns off")
		}
		return encryption{}, nil
	case "PREFERRED", "REQUIRED", "VERIFY_CA":
		config.InsecureSkipVerify = true
		if mode == "VERIFY_CA" || config.RootCAs != nil {
			config.VerifyConnection = verifyChain(config.RootCAs)
		}
	case "VERIFY_IDENTITY": // the driver fills in the server's name
	default:
		return encryption{}, fmt.Errorf("ssl-mode is %q: want DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY", mode)
	}
	return encryption{config: config, optional: mode == "PREFERRED" && config.RootCAs == nil}, nil
}

// verifyChain checks who signed the server's certificate, but not whose it is.
// The one that MySQL makes for itself names no host.
func verifyChain(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
		for _, certificate := range state.PeerCertificates[1:] {
			options.Intermediates.AddCert(certificate)
		}
		_, err := state.PeerCertificates[0].Verify(options)
		return err
	}
}
