package redisconn

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/internal/tlsfiles"
)

var parameters = []string{
	"addr", "cluster", "master_name", "sentinel_username", "sentinel_password",
	"ca_file", "cert_file", "key_file", "pool_size",
}

// Parse reads a URL into options for New. Its errors never repeat the URL,
// which may hold a password.
func Parse(rawURL string) (*redis.UniversalOptions, error) {
	u, err := url.Parse(rawURL)
	if err != nil || (u.Scheme != "redis" && u.Scheme != "rediss") || u.Hostname() == "" ||
		strings.Contains(u.Path+u.Fragment, "@") {
		return nil, errors.New("want a URL like redis://user:password@host:6379/0, with any of /?#% in the password percent-encoded")
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil || strings.Contains(u.RawQuery, "@") {
		return nil, errors.New("cannot read the URL's parameters: percent-encode any of ?@;% in a password")
	}
	for name := range query {
		if !slices.Contains(parameters, name) {
			return nil, fmt.Errorf("unknown URL parameter %q: want one of %s", name, strings.Join(parameters, ", "))
		}
	}

	options := defaults()
	options.Username = u.User.Username()
	options.Password, _ = u.User.Password()
	if options.DB, err = wholeNumber("the database number", strings.Trim(u.Path, "/")); err != nil {
		return nil, err
	}
	if options.PoolSize, err = wholeNumber("pool_size", query.Get("pool_size")); err != nil {
		return nil, err
	}
	if err := readTopology(options, u, query); err != nil {
		return nil, err
	}
	if u.Scheme == "rediss" {
		// ServerName stays empty, so each node is checked against the address it was dialled at.
		options.TLSConfig, err = tlsfiles.Load(query)
	} else if tlsfiles.Given(query) {
		err = errors.New("ca_file, cert_file and key_file need TLS: start the URL with rediss://")
	}
	if err != nil {
		return nil, err
	}
	return options, nil
}

func wholeNumber(name, text string) (int, error) {
	n, err := strconv.ParseUint(cmp.Or(text, "0"), 10, 16)
	if err != nil {
		return 0, fmt.Errorf("%s is %q: want a whole number", name, text)
	}
	return int(n), nil
}

func readTopology(options *redis.UniversalOptions, u *url.URL, query url.Values) (err error) {
	options.MasterName = query.Get("master_name")
	options.SentinelUsername = query.Get("sentinel_username")
	options.SentinelPassword = query.Get("sentinel_password")
	if options.IsClusterMode, err = strconv.ParseBool(cmp.Or(query.Get("cluster"), "false")); err != nil {
		return fmt.Errorf("cluster is %q: want true or false", query.Get("cluster"))
	}

	sentinel, port := options.MasterName != "", "6379"
	if sentinel {
		port = "26379"
		// A dial begins by asking a sentinel. go-redis gives up on a silent one
		// only if the read times out before the dial does.
		options.DialTimeout += options.ReadTimeout
	}
	options.Addrs = append([]string{net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))}, query["addr"]...)
	for _, addr := range options.Addrs {
		if _, _, err := net.SplitHostPort(addr); err != nil {
			return fmt.Errorf("addr is %q: want host:port", addr)
		}
	}

	switch {
	case sentinel && options.IsClusterMode:
		return errors.New("master_name is for Sentinel and cluster=true for Cluster: give only one")
	case !sentinel && !options.IsClusterMode && len(options.Addrs) > 1:
		return errors.New("several addresses need master_name=NAME for Sentinel, or cluster=true")
	case options.IsClusterMode && options.DB != 0:
		return errors.New("a cluster has only database 0")
	}
	return nil
}
