package apptest

import (
	"encoding/json"
	"html"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// Client calls one listener. It does not follow redirects.
type Client struct {
	// Header is sent with every request.
	Header http.Header

	t    testing.TB
	base string
	http *http.Client
}

// NewClient returns a Client for the listener at baseURL.
func NewClient(t testing.TB, baseURL string) *Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 16}
	t.Cleanup(transport.CloseIdleConnections)
	return &Client{Header: http.Header{}, t: t, base: baseURL, http: &http.Client{
		Transport:     transport,
		Timeout:       testserver.Patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// With returns a client that also sends the given header.
func (c *Client) With(name, value string) *Client {
	with := *c
	with.Header = c.Header.Clone()
	with.Header.Set(name, value)
	return &with
}

// Get asks for path.
func (c *Client) Get(path string) *Response {
	c.t.Helper()
	return c.Do(http.MethodGet, path, nil)
}

// PostJSON posts a JSON text.
func (c *Client) PostJSON(path, body string) *Response {
	c.t.Helper()
	return c.With("Content-Type", "application/json").Do(http.MethodPost, path, strings.NewReader(body))
}

// PostForm posts a form.
func (c *Client) PostForm(path string, form url.Values) *Response {
	c.t.Helper()
	return c.With("Content-Type", "application/x-www-form-urlencoded").Do(http.MethodPost, path, strings.NewReader(form.Encode()))
}

// Do sends any request.
func (c *Client) Do(method, path string, body io.Reader) *Response {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.base+path, body)
	testserver.Must(c.t, err)
	maps.Copy(request.Header, c.Header)
	answer, err := c.http.Do(request)
	testserver.Must(c.t, err)
	defer answer.Body.Close()
	content, err := io.ReadAll(answer.Body)
	testserver.Must(c.t, err)
	return &Response{Status: answer.StatusCode, Header: answer.Header, Body: string(content), Request: request, t: c.t}
}

// Response is an answer, read whole.
type Response struct {
	Status  int
	Header  http.Header
	Body    string
	Request *http.Request

	t testing.TB
}

// Want fails the test unless the answer has that status and holds each text.
func (r *Response) Want(status int, texts ...string) *Response {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s %s: status %d, want %d\n%s", r.Request.Method, r.Request.URL, r.Status, status, r.gist())
	}
	for _, text := range texts {
		if !strings.Contains(r.Body, text) && !strings.Contains(r.Body, html.EscapeString(text)) {
			r.t.Fatalf("%s %s: the answer lacks %q\n%s", r.Request.Method, r.Request.URL, text, r.gist())
		}
	}
	return r
}

// gist leaves out a page's head and menu.
func (r *Response) gist() string {
	body := r.Body[max(0, strings.Index(r.Body, "<main")):]
	return body[:min(len(body), 4000)]
}

// Decode reads a JSON answer.
func Decode[T any](r *Response) T {
	r.t.Helper()
	var value T
	if err := json.Unmarshal([]byte(r.Body), &value); err != nil {
		r.t.Fatalf("%s %s: %v\n%s", r.Request.Method, r.Request.URL, err, r.gist())
	}
	return value
}
