package soak

import (
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// An instance is a Shelflife process. It keeps its addresses when it is started again.
type instance struct {
	*testserver.Process
	apiURL, consoleURL string
	// admin calls the admin API as an editor.
	admin *apptest.Client

	t          *testing.T
	flags, env []string
	// released, if set, is the program to run in place of this version.
	released string
}

func startInstance(t *testing.T, site *apptest.Site, flags ...string) *instance {
	t.Helper()
	i := newInstance(t, site, flags...)
	i.start()
	return i
}

func newInstance(t *testing.T, site *apptest.Site, flags ...string) *instance {
	t.Helper()
	tokens := access.NewStore(testserver.OpenDatabase(t, site.Database))
	token, err := tokens.CreateToken(t.Context(), "test", "erp", access.Editor)
	testserver.Must(t, err)
	return instanceWithToken(t, site, token, flags...)
}

// instanceWithToken does not open the database, and so does not migrate it.
func instanceWithToken(t *testing.T, site *apptest.Site, token string, flags ...string) *instance {
	t.Helper()
	api, console := testserver.FreeAddr(t), testserver.FreeAddr(t)
	i := &instance{t: t, apiURL: "http://" + api, consoleURL: "http://" + console}
	i.flags = append(site.ServeFlags(flags...), "--api-addr", api, "--console-addr", console)
	i.admin = apptest.NewClient(t, i.consoleURL).With("Authorization", "Bearer "+token)
	return i
}

var crashReport = regexp.MustCompile(`(?s)(panic:|fatal error:|DATA RACE).{0,1000}`)

// start starts the process, and waits until it is ready.
func (i *instance) start() {
	i.t.Helper()
	self, err := os.Executable()
	testserver.Must(i.t, err)
	command := exec.Command(self, i.flags...)
	if i.released != "" {
		command = exec.Command(i.released, append([]string{"serve"}, i.flags...)...)
	}
	// The race detector otherwise waits a second at every exit.
	command.Env = append(os.Environ(), asServer+"=1", "GORACE=atexit_sleep_ms=0")
	command.Env = append(command.Env, "GOGC=100") // the check for leaks reads the heap goal
	command.Env = append(command.Env, i.env...)
	process := testserver.StartProcess(i.t, command)
	i.t.Cleanup(func() {
		log := process.Output()
		if report := crashReport.FindString(log); report != "" {
			i.t.Errorf("%s printed:\n%s", i.consoleURL, report)
		} else if i.t.Failed() {
			i.t.Logf("the log of %s ends:\n%s", i.consoleURL, log[max(len(log)-2000, 0):])
		}
	})
	i.Process = process
	i.WaitFor(i.t, i.ready)
}

// stop sends SIGTERM, and expects a clean exit.
func (i *instance) stop() {
	i.t.Helper()
	if code := i.Terminate(); code != 0 {
		i.t.Errorf("%s exited with code %d", i.consoleURL, code)
	}
}

func (i *instance) ready() bool {
	return call(http.MethodGet, i.apiURL+"/readyz", nil, "").status == http.StatusOK
}

type metricsPage []byte

func (i *instance) metrics() metricsPage {
	return call(http.MethodGet, i.consoleURL+"/metrics", nil, "").body
}

// value returns a series, or 0 if there is none. A bare name takes any labels.
func (p metricsPage) value(series string) (value float64) {
	if match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(series) + `(?:\{.*\})? (\S+)$`).FindSubmatch(p); match != nil {
		value, _ = strconv.ParseFloat(string(match[1]), 64) // Prometheus writes numbers as Go does
	}
	return value
}
