// Package nginx holds the example configuration that Compose mounts, and sets
// it up for the tests and the lab.
package nginx

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

//go:embed shelflife.conf
var example string

// around makes it one process, which needs nothing outside its folder.
const around = `daemon off;
master_process off;
pid nginx.pid;
worker_rlimit_nofile 16384;
events { worker_connections 8192; }
http {
access_log off;
keepalive_requests 1000000; # the lab does not reconnect
client_body_temp_path temp;
proxy_temp_path temp;
fastcgi_temp_path temp;
scgi_temp_path temp;
uwsgi_temp_path temp;
%s}
`

// Args writes the example into dir, changed only to listen on addr and to cache
// upstream, both host:port. It returns the arguments with which nginx runs it.
func Args(dir, addr, upstream string) ([]string, error) {
	config := strings.NewReplacer(
		"/var/cache/nginx/shelflife", "cache",
		"server shelflife:8080;", "server "+upstream+";",
		"listen 80;", "listen "+addr+";",
	).Replace(example)
	file := filepath.Join(dir, "nginx.conf")
	return []string{"-p", dir, "-c", file, "-e", "stderr"}, os.WriteFile(file, fmt.Appendf(nil, around, config), 0o600)
}
