package testserver

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// StartTLSRedis is StartRedis for a server that speaks only TLS, and demands a
// certificate of its clients too. Its URL names the files.
func StartTLSRedis(t testing.TB, config ...string) *Redis {
	t.Helper()
	addr := FreeAddr(t)
	cert, key := writeCertificate(t)
	files := url.Values{"ca_file": {cert}, "cert_file": {cert}, "key_file": {key}}
	tls := append(dataNodeConfig(), "port 0", "tls-port "+Port(addr),
		`tls-ca-cert-file "`+cert+`"`, `tls-cert-file "`+cert+`"`, `tls-key-file "`+key+`"`)
	return startRedis(t, addr, "rediss://"+addr+"?"+files.Encode(), append(tls, config...))
}

// writeCertificate makes one self-signed certificate for both ends.
func writeCertificate(t testing.TB) (certFile, keyFile string) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Must(t, err)
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "test"},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().Add(24 * time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	Must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	Must(t, err)

	dir := t.TempDir()
	certFile, keyFile = filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
	Must(t, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER}), 0o600))
	Must(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), 0o600))
	return certFile, keyFile
}
