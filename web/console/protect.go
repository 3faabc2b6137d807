package console

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/shelflife/shelflife/internal/problem"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"font-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"

func setSecurityHeaders(header http.Header) {
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
}

// trustedOrigins adds the public address, for proxies that rewrite Host.
func trustedOrigins(consoleURL string) *http.CrossOriginProtection {
	origins := http.NewCrossOriginProtection()
	if u, err := url.Parse(consoleURL); err == nil {
		_ = origins.AddTrustedOrigin(u.Scheme + "://" + u.Host) // without one, same-origin still works
	}
	return origins
}

// checkOrigin stops cross-site request forgery. Every browser says where a
// POST comes from, and only browsers use the console, so unlike the standard
// library it also refuses a request that does not say.
func (r *Router) checkOrigin(request *http.Request) error {
	site, origin := request.Header.Get("Sec-Fetch-Site"), request.Header.Get("Origin")
	if site+origin != "" && r.origins.Check(request) == nil {
		return nil
	}
	refusal := problem.Forbidden("cross_origin", "This request did not come from a page of this console, so nothing was changed.")
	if site != "" || origin == "" {
		return refusal
	}
	// On plain HTTP browsers send only Origin, which a proxy's Host may not match.
	return errors.Join(refusal, problem.Forbidden("cross_origin",
		"It came from %s, and reached Shelflife as a request for %s. If a proxy is in between, start Shelflife with --console-url set to the console's address, or have the proxy pass on the whole Host header (in nginx, $http_host).",
		origin, request.Host))
}

// LocalPath returns target if it is a path within this console, and else "/".
func LocalPath(target string) string {
	u, err := url.Parse(target)
	if err != nil || u.Host != "" || !strings.HasPrefix(target, "/") || strings.HasPrefix(target, "//") || strings.Contains(target, `\`) {
		return "/"
	}
	return target
}
