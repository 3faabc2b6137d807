package database_test

import (
	"strings"
	"testing"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestEachTLSModeGivesWhatItNames(t *testing.T) {
	t.Parallel()
	server, ca := testserver.StartTLSMariaDB(t)
	address, other := server.NewDatabase(t), testserver.OtherCertificate(t)
	misnamed := strings.Replace(address, "127.0.0.1", "localhost", 1)

	for url, want := range map[string]string{
		address:                                           "plain",
		address + "?ssl-mode=DISABLED":                    "plain",
		address + "?ssl-mode=PREFERRED":                   "encrypted",
		address + "?ssl-mode=REQUIRED":                    "encrypted",
		address + "?sslMode=required":                     "encrypted",
		address + "?tls=skip-verify":                      "encrypted",
		address + "?ca_file=" + ca:                        "encrypted",
		address + "?tls=true&ca_file=" + ca:               "encrypted",
		misnamed + "?ssl_mode=VERIFY_CA&ssl-ca=" + ca:     "encrypted",
		misnamed + "?ca_file=" + ca:                       "localhost",
		address + "?ssl-mode=VERIFY_IDENTITY":             "unknown authority",
		address + "?ssl-mode=VERIFY_CA":                   "unknown authority",
		address + "?ssl-mode=VERIFY_CA&ca_file=" + other:  "unknown authority",
		address + "?ssl-mode=REQUIRED&ca_file=" + other:   "unknown authority",
		address + "?ssl-mode=DISABLED&ca_file=" + ca:      "need TLS",
		address + "?ssl-mode=REQUIRED&tls=false":          "not both",
		address + "?ssl-mode=yes":                         "want DISABLED",
		address + "?ca_file=database.go":                  "no PEM certificate",
		address + "?connect-timeout=5":                    `no parameter named "connect-timeout"`,
		address + "?ssl-mode=REQUIRED&cert_file=none.pem": "cert_file and key_file",
	} {
		if got := transportOf(t, url); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}

// transportOf returns "plain", "encrypted", or why there is no connection.
func transportOf(t *testing.T, url string) string {
	db, err := database.Open(t.Context(), database.Config{URL: url})
	if err != nil {
		return err.Error()
	}
	defer db.Close()
	var cipher struct{ Value string }
	testserver.Must(t, db.Raw("SHOW SESSION STATUS LIKE 'Ssl_cipher'").Scan(&cipher).Error)
	if cipher.Value == "" {
		return "plain"
	}
	return "encrypted"
}
