package testserver

import "testing"

// StartTLSMariaDB is StartMariaDB for a server that offers TLS. It also returns
// the server's certificate, which is self-signed and for 127.0.0.1.
func StartTLSMariaDB(t testing.TB) (server *MySQLServer, certFile string) {
	t.Helper()
	certFile, keyFile := writeCertificate(t)
	server = startMariaDB(t, []string{"--ssl-ca=" + certFile, "--ssl-cert=" + certFile, "--ssl-key=" + keyFile})
	t.Cleanup(server.remove)
	return server, certFile
}

// OtherCertificate returns a certificate that has signed no server's.
func OtherCertificate(t testing.TB) (certFile string) {
	t.Helper()
	certFile, _ = writeCertificate(t)
	return certFile
}
