package e2e

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// sendHead sends the console a request's headers, as a signed-in page and with a
// token, and no body. It returns a way to wait for the answer's status.
type sendHead func(method, path, header string) (status func() int)

func headSender(t *testing.T, instance *apptest.Instance) sendHead {
	session, err := instance.Access().SignIn(t.Context(), access.Credentials{Name: "admin", Password: apptest.Password})
	testserver.Must(t, err)
	token := instance.Machine(access.Admin).Header.Get("Authorization")
	return func(method, path, header string) func() int {
		conn, err := net.Dial("tcp", strings.TrimPrefix(instance.ConsoleURL(), "http://"))
		testserver.Must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		testserver.Must(t, conn.SetDeadline(time.Now().Add(testserver.Patience)))
		_, err = fmt.Fprintf(conn, "%s %s HTTP/1.1\r\nHost: shop\r\nCookie: shelflife_session=%s\r\nAuthorization: %s\r\n%s\r\n\r\n",
			method, path, session, token, header)
		testserver.Must(t, err)
		return func() (status int) {
			t.Helper()
			_, err := fmt.Fscanf(bufio.NewReader(conn), "HTTP/1.1 %d", &status)
			testserver.Must(t, err)
			return status
		}
	}
}

func TestEveryRouteRefusesABodyOverItsLimitUnread(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	send := headSender(t, instance)
	paths := []string{"/sign-in", "/sign-out", "/language"}
	for _, route := range instance.Routes() {
		if route.Method == http.MethodPost {
			paths = append(paths, regexp.MustCompile(`:\w+`).ReplaceAllString(route.Path, "1"))
		}
	}
	larger := map[string]int{"/admin/v1/batches": 32 << 20, "/admin/v1/imports": 50 << 20, "/imports": 50<<20 + 64<<10}
	for _, path := range paths {
		limit := cmp.Or(larger[path], 1<<20)
		if status := send(http.MethodPost, path, fmt.Sprint("Content-Length: ", limit+1))(); status != http.StatusRequestEntityTooLarge {
			t.Errorf("%s answered %d to a body of %d bytes", path, status, limit+1)
		}
	}
}

func TestABodyOfUnstatedLengthIsCutOffAtItsLimit(t *testing.T) {
	t.Parallel()
	machine := apptest.Embedded(t).Start().Machine(access.Editor)
	post := func(size int) *apptest.Response {
		const product = `{"sku": "A", "name": "Mug", "price": "9", "currency": "CNY"}`
		padded := io.MultiReader(strings.NewReader(product), strings.NewReader(strings.Repeat(" ", size-len(product))))
		return machine.Do(http.MethodPost, "/admin/v1/products", padded)
	}
	post(1<<20+1).Want(http.StatusRequestEntityTooLarge, "body_too_large")
	post(1 << 20).Want(http.StatusCreated)
}

func TestManyLivePagesLeaveTheDatabaseToCustomersAndEdits(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t).Seed(1)
	instance := site.Start("--db-conns", "8")
	send, machine := headSender(t, instance), instance.Machine(access.Editor)

	// Every poll looks up its session, so this lock makes each hold a connection.
	lock, err := testserver.OpenDatabase(t, site.Database).Pool().Conn(t.Context())
	testserver.Must(t, err)
	defer lock.Close()
	_, err = lock.ExecContext(t.Context(), "LOCK TABLES shelflife_sessions WRITE")
	testserver.Must(t, err)
	var polls []func() int
	for range 200 {
		polls = append(polls, send(http.MethodGet, "/alerts", "HX-Request: true"))
	}
	testserver.Eventually(t, "polls to reach the database", func() bool { return instance.DB().Pool().Stats().InUse >= 2 })

	machine.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "price": "20"}], "confirm": true}`).Want(http.StatusCreated)
	if price := instance.Price(1); price != "20.00" {
		t.Errorf("a customer got %s", price)
	}

	_, err = lock.ExecContext(t.Context(), "UNLOCK TABLES")
	testserver.Must(t, err)
	for _, poll := range polls {
		if status := poll(); status != http.StatusOK {
			t.Fatalf("a poll got %d", status)
		}
	}
}
