package apptest

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strconv"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/app"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// Instance is a running Shelflife.
type Instance struct {
	*app.App
	// Customer calls the customers' listener.
	Customer *Client

	t testing.TB
}

func newInstance(t testing.TB, running *app.App) *Instance {
	return &Instance{App: running, Customer: NewClient(t, running.APIURL()), t: t}
}

// Price returns the price that a customer gets for a product now.
func (i *Instance) Price(id int64) string {
	i.t.Helper()
	response := i.Customer.Get("/api/v1/products/" + strconv.FormatInt(id, 10)).Want(http.StatusOK)
	return Decode[struct{ Price string }](response).Price
}

// Machine returns a client of the admin API with a new token of that role.
func (i *Instance) Machine(role access.Role) *Client {
	i.t.Helper()
	secret, err := i.Access().CreateToken(i.t.Context(), "test", string(role), role)
	testserver.Must(i.t, err)
	client := NewClient(i.t, i.ConsoleListenerURL())
	client.Header.Set("Authorization", "Bearer "+secret)
	return client
}

// Visitor returns a client that acts as a browser on the console's pages, and
// has not signed in.
func (i *Instance) Visitor() *Client {
	client := NewClient(i.t, i.ConsoleListenerURL())
	client.http.Jar, _ = cookiejar.New(nil) // it cannot fail
	client.Header.Set("Sec-Fetch-Site", "same-origin")
	return client
}

// Staff returns a Visitor that has signed in as the user named after role.
func (i *Instance) Staff(role access.Role) *Client {
	i.t.Helper()
	i.addUser(role)
	client := i.Visitor()
	client.PostForm("/sign-in", url.Values{"name": {string(role)}, "password": {Password}}).Want(http.StatusSeeOther)
	return client
}

func (i *Instance) addUser(role access.Role) {
	i.t.Helper()
	err := i.Access().AddUser(i.t.Context(), "test", string(role), role, Password)
	if !problem.HasCode(err, "user_exists") {
		testserver.Must(i.t, err)
	}
}
