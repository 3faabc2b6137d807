package e2e

import (
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/web"
)

func TestEveryRouteWithEachRoleAndWithNone(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Seed(3).Start()
	staff, machines := map[access.Role]*apptest.Client{}, map[access.Role]*apptest.Client{}
	for _, role := range access.Roles() {
		staff[role], machines[role] = instance.Staff(role), instance.Machine(role)
	}

	for _, route := range instance.Routes() {
		path := regexp.MustCompile(`:\w+`).ReplaceAllString(route.Path, "999")
		callers, wrongKind, turnedAway := staff, machines[access.Admin].With("Sec-Fetch-Site", "same-origin"), http.StatusSeeOther
		if strings.HasPrefix(path, "/admin/") {
			callers, wrongKind, turnedAway = machines, staff[access.Admin], http.StatusUnauthorized
		}
		for _, stranger := range []*apptest.Client{instance.Visitor(), wrongKind} {
			answer := stranger.Do(route.Method, path, nil).Want(turnedAway)
			if to := answer.Header.Get("Location"); to != "" && !strings.HasPrefix(to, "/sign-in") {
				t.Errorf("%s %s sent a stranger to %s", route.Method, path, to)
			}
		}
		for role, caller := range callers {
			status := caller.Do(route.Method, path, nil).Status
			if refused := status == http.StatusForbidden; refused == role.Includes(leastRole(route)) || status >= 500 {
				t.Errorf("%s %s as %s: status %d", route.Method, path, role, status)
			}
		}
		instance.Customer.Do(route.Method, path, nil).Want(http.StatusNotFound)
	}
	instance.Customer.Get("/metrics").Want(http.StatusNotFound)
}

// leastRole is the policy, stated apart from the routes so that it can disagree with them.
func leastRole(route web.Route) access.Role {
	matches := func(pattern string) bool {
		return regexp.MustCompile(pattern).MatchString(route.Method + " " + route.Path)
	}
	switch {
	case matches(`^\w+ /(users|tokens|channels)|^POST /(settings|fields)|^GET /fields/|trace`):
		return access.Admin
	case matches(`^POST /account/`):
		return access.Viewer
	case matches(`^POST |^GET /imports|/(new|grid|count|row|paste)$`):
		return access.Editor
	}
	return access.Viewer
}

func TestForgedRequestsChangeNothing(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start("--console-url", "http://prices.example")
	admin := instance.Staff(access.Admin)
	admin.Header.Del("Sec-Fetch-Site")
	for name, c := range map[string]struct {
		client *apptest.Client
		status int
	}{
		"another site":           {admin.With("Sec-Fetch-Site", "cross-site"), http.StatusForbidden},
		"a sibling site":         {admin.With("Sec-Fetch-Site", "same-site"), http.StatusForbidden},
		"another origin":         {admin.With("Origin", "http://shop.example"), http.StatusForbidden},
		"an opaque origin":       {admin.With("Origin", "null"), http.StatusForbidden},
		"no word of its origin":  {admin, http.StatusForbidden},
		"this page":              {admin.With("Sec-Fetch-Site", "same-origin"), http.StatusOK},
		"this origin":            {admin.With("Origin", instance.ConsoleListenerURL()), http.StatusOK},
		"the address of a proxy": {admin.With("Origin", "http://prices.example"), http.StatusOK},
	} {
		c.client.PostForm("/tokens", url.Values{"name": {name}, "role": {"admin"}}).Want(c.status)
		if created := strings.Contains(admin.Get("/tokens").Body, name); created != (c.status == http.StatusOK) {
			t.Errorf("%s: created = %v", name, created)
		}
	}
}

// On plain HTTP a browser sends only Origin, and nginx's `Host $host` drops the port.
func TestAProxyThatDropsThePortIsExplained(t *testing.T) {
	t.Parallel()
	site := apptest.Embedded(t)
	signInThroughProxy := func(instance *apptest.Instance) *apptest.Response {
		defer instance.Stop()
		visitor := instance.Visitor().With("Origin", "http://127.0.0.1:8443")
		visitor.Header.Del("Sec-Fetch-Site")
		return signIn(visitor, apptest.Password, "")
	}
	signInThroughProxy(site.Start()).Want(http.StatusForbidden, "It came from http://127.0.0.1:8443", "--console-url", "$http_host")
	signInThroughProxy(site.Start("--console-url", "http://127.0.0.1:8443")).Want(http.StatusSeeOther)
}

func TestABodyOverTheLimitIsRefused(t *testing.T) {
	t.Parallel()
	admin := apptest.Embedded(t).Start().Staff(access.Admin).With("Content-Type", "application/x-www-form-urlencoded")
	body := "role=admin&name=" + strings.Repeat("x", web.DefaultBodyLimit)
	admin.Do(http.MethodPost, "/tokens", strings.NewReader(body)).Want(http.StatusRequestEntityTooLarge, "limit of 1 MB")
	unstatedLength := io.MultiReader(strings.NewReader(body))
	admin.Do(http.MethodPost, "/tokens", unstatedLength).Want(http.StatusRequestEntityTooLarge, "limit of 1 MB")
}

func signIn(client *apptest.Client, password, next string) *apptest.Response {
	return client.PostForm("/sign-in", url.Values{"name": {"admin"}, "password": {password}, "next": {next}})
}

func TestSignInLeadsOnlyToThisConsole(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	for next, want := range map[string]string{
		"/products?q=mug": "/products?q=mug", "": "/", "https://shop.example": "/",
		"//shop.example": "/", "///shop.example": "/", `/\shop.example`: "/", "/\t/shop.example": "/",
	} {
		if got := signIn(instance.Visitor(), apptest.Password, next).Header.Get("Location"); got != want {
			t.Errorf("next=%q leads to %q, want %q", next, got, want)
		}
	}
}

func TestASignInEnds(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t)
	one, other := site.Start(), site.Start()
	for name, end := range map[string]func(*apptest.Client){
		"sign-out": func(c *apptest.Client) { c.PostForm("/sign-out", nil) },
		"password change": func(c *apptest.Client) {
			c.PostForm("/account/password", url.Values{"current": {apptest.Password}, "password": {apptest.Password}})
		},
	} {
		browser := one.Visitor()
		cookie, _, _ := strings.Cut(signIn(browser, apptest.Password, "").Header.Get("Set-Cookie"), ";")
		copied := other.Visitor().With("Cookie", cookie)
		copied.Get("/account").Want(http.StatusOK)
		end(browser)
		if status := copied.Get("/account").Status; status != http.StatusSeeOther {
			t.Errorf("after %s, a copy of the cookie gets status %d", name, status)
		}
	}
}

func TestCookiesAreSecureBehindHTTPS(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start("--console-url", "https://prices.example")
	cookie := signIn(instance.Visitor(), apptest.Password, "").Header.Get("Set-Cookie")
	if !strings.HasSuffix(cookie, "HttpOnly; Secure; SameSite=Lax") {
		t.Errorf("Set-Cookie: %s", cookie)
	}
}

func TestOnlyANamedProxyMayStateTheClientsAddress(t *testing.T) {
	t.Parallel()
	for proxies, want := range map[string]int{"127.0.0.1/32": http.StatusSeeOther, "127.0.0.2/32": http.StatusTooManyRequests} {
		visitor := apptest.Embedded(t).Start("--trusted-proxies", proxies).Visitor()
		for range 5 {
			signIn(visitor.With("X-Forwarded-For", "192.0.2.1"), "a guess", "").Want(http.StatusUnauthorized)
		}
		signIn(visitor.With("X-Forwarded-For", "192.0.2.1"), apptest.Password, "").Want(http.StatusTooManyRequests, "Too many failed sign-ins")
		signIn(visitor.With("X-Forwarded-For", "192.0.2.2"), apptest.Password, "").Want(want)
	}
}
