package testserver

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/internal/nginx"
)

// StartNginx starts nginx with Compose's configuration in front of an http://
// URL, and returns its own.
func StartNginx(t testing.TB, upstreamURL string) (url string) {
	t.Helper()
	addr := FreeAddr(t)
	args, err := nginx.Args(t.TempDir(), addr, strings.TrimPrefix(upstreamURL, "http://"))
	Must(t, err)
	StartProcess(t, exec.Command(Program(t, "", "nginx"), args...)).WaitForListener(t, addr)
	return "http://" + addr
}

// StartVarnish is StartNginx for Varnish, with no configuration at all.
func StartVarnish(t testing.TB, upstreamURL string) (url string) {
	t.Helper()
	addr := FreeAddr(t)
	process := StartProcess(t, exec.Command(Program(t, "", "varnishd"), "-F", "-j", "none", "-T", "none", "-n", t.TempDir(),
		"-s", "malloc,16m", "-a", addr, "-b", strings.TrimPrefix(upstreamURL, "http://")))
	t.Cleanup(func() { process.Terminate() }) // which also ends its child
	process.WaitForListener(t, addr)
	return "http://" + addr
}
