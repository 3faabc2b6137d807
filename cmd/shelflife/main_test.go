package main

import (
	"bytes"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// asCommand makes the test binary act as the command, which spares a build.
const asCommand = "SHELFLIFE_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	testserver.Main(m)
}

// shelflife returns the command, to be run in dir.
func shelflife(t *testing.T, dir string, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	testserver.Must(t, err)
	command := exec.Command(self, args...)
	command.Dir = dir
	// The race detector otherwise waits a second at every exit.
	command.Env = append(os.Environ(), asCommand+"=1", "GORACE=atexit_sleep_ms=0")
	return command
}

// output runs a command that must succeed, and returns its standard output.
func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command.Args[1:], err, &stderr)
	}
	return string(stdout)
}

func onFreePorts(t *testing.T, args ...string) []string {
	return append([]string{
		"serve", "--password-cost=4", "--api-addr=127.0.0.1:0", "--console-addr=127.0.0.1:0",
		"--embedded-redis-addr", testserver.FreeAddr(t),
	}, args...)
}

// serve starts the server, and returns a way to read the lines of its welcome.
func serve(t *testing.T, command *exec.Cmd) (server *testserver.Process, said func(pattern string) string) {
	t.Helper()
	server = testserver.StartProcess(t, command)
	server.WaitFor(t, func() bool { return strings.Contains(server.Output(), " DEL ") })
	return server, func(pattern string) string {
		t.Helper()
		match := regexp.MustCompile(pattern).FindStringSubmatch(server.Output())
		if match == nil {
			t.Fatalf("nothing matches %s in:\n%s", pattern, server.Output())
		}
		return match[1]
	}
}

func signIn(t *testing.T, consoleURL, name, password string) *apptest.Response {
	t.Helper()
	return apptest.NewClient(t, consoleURL).With("Origin", consoleURL).PostForm("/sign-in", url.Values{"name": {name}, "password": {password}})
}

func TestTheDemoSaysHowToUseIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server, said := serve(t, shelflife(t, dir, onFreePorts(t, "--demo")...))
	said(`(TTL 30 s ± 10 s)`)
	said(`(redis-cli .*-p \d+ DEL product:detail:1:v1)`)
	signIn(t, said(`Console +(\S+)`), "admin", said(`admin / (\S+)`)).Want(http.StatusSeeOther)
	signIn(t, said(`Console +(\S+)`), "colleague", said(`colleague / (\S+)`)).Want(http.StatusSeeOther)
	apptest.NewClient(t, said(`curl -i (\S+)/api/v1/products/1\n`)).Get("/api/v1/products/1000").Want(http.StatusOK)
	if code := server.Terminate(); code != 0 {
		t.Errorf("exit code %d:\n%s", code, server.Output())
	}

	_, said = serve(t, shelflife(t, dir, onFreePorts(t, "--demo")...))
	password := output(t, shelflife(t, dir, strings.Fields(said(`Lost password +shelflife (.*)`))...))
	signIn(t, said(`Console +(\S+)`), "admin", strings.TrimSpace(password)).Want(http.StatusSeeOther)
}

func TestUsersAndTokensCanBeAddedWhileServing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	output(t, shelflife(t, dir, "seed", "--count", "3"))
	_, said := serve(t, shelflife(t, dir, onFreePorts(t)...))
	consoleURL := said(`Console +(\S+)`)

	token := output(t, shelflife(t, dir, "token", "create", "--name", "erp", "--role", "viewer"))
	apptest.NewClient(t, consoleURL).With("Authorization", "Bearer "+strings.TrimSuffix(token, "\n")).
		Get("/admin/v1/prices?ids=3").Want(http.StatusOK, `"id":3`)

	token = output(t, shelflife(t, dir, "token", "create", "--name", "pim", "--role", "editor", "--fields", "status,name"))
	apptest.NewClient(t, consoleURL).With("Authorization", "Bearer "+strings.TrimSpace(token)).
		PostJSON("/admin/v1/batches", `{"items": [{"id": 3, "weight": 77}]}`).Want(http.StatusForbidden, "It is limited to: name, status.")
	if said, err := shelflife(t, dir, "token", "create", "--name", "pim", "--role", "editor", "--fields", "").CombinedOutput(); err == nil {
		t.Errorf("an empty list of fields made the token %s", said)
	}

	password := output(t, shelflife(t, dir, "user", "add", "pricing"))
	signIn(t, consoleURL, "pricing", strings.TrimSpace(password)).Want(http.StatusSeeOther)
	if list := output(t, shelflife(t, dir, "user", "list")); !regexp.MustCompile(`(?m)^pricing +editor`).MatchString(list) {
		t.Errorf("user list printed:\n%s", list)
	}
}

func TestASecretCanComeFromAFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testserver.Must(t, os.WriteFile(filepath.Join(dir, "secret"), []byte("from a file\n"), 0o600))
	command := shelflife(t, dir, onFreePorts(t)...)
	command.Env = append(command.Env, "SHELFLIFE_ADMIN_PASSWORD_FILE=secret")
	server, said := serve(t, command)
	signIn(t, said(`Console +(\S+)`), "admin", "from a file").Want(http.StatusSeeOther)
	if strings.Contains(server.Output(), "from a file") {
		t.Errorf("the password was printed:\n%s", server.Output())
	}
}

func TestAMistakeGetsOneClearLine(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	testserver.Must(t, err)
	defer taken.Close()
	nobody := testserver.FreeAddr(t)
	guarded := testserver.StartRedis(t, "user shop on >right +@all ~*")

	for want, args := range map[string][]string{
		`did you mean "--ttl"`:                     {"--tll=5s"},
		"--api-addr: .*address already in use":     {"--api-addr", taken.Addr().String()},
		"--console-addr: .*address already in use": {"--console-addr", taken.Addr().String()},
		"redis-addr: .*address already in use":     {"--embedded-redis-addr", taken.Addr().String()},
		"must look like mysql://":                  {"--db", "shop:hunter2@" + nobody},
		"database: .*connection refused":           {"--db", "mysql://shop:hunter2@" + nobody + "/shop"},
		"--redis: .*redis://":                      {"--redis", "http://shop:hunter2@" + nobody},
		"--redis: .*password":                      {"--redis", "redis://shop:hunter2@" + guarded.Addr},
		"--console-url must":                       {"--console-url", "prices.example"},
		"ttl-jitter":                               {"--ttl=10s", "--ttl-jitter=20s"},
		"password.* at least 8":                    {"--admin-password=hunter2"},
	} {
		command := shelflife(t, t.TempDir(), onFreePorts(t, args...)...)
		process := testserver.StartProcess(t, command)
		code := process.Wait(t)
		if said := process.Output(); code != 1 || strings.Contains(said, "hunter2") || !regexp.MustCompile(`\Ashelflife: .*`+want+`.*\n\z`).MatchString(said) {
			t.Errorf("%v: exit code %d, and it printed:\n%s", args, code, said)
		}
	}
}

func TestEveryFlagHasHelpAndIsInTheManual(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/configuration.md")
	testserver.Must(t, err)
	var check func(command *kong.Node)
	check = func(command *kong.Node) {
		for _, flag := range command.Flags {
			if flag.Help == "" {
				t.Errorf("%s --%s has no help", command.Path(), flag.Name)
			}
			if command.Name == "serve" && !flag.Hidden && !bytes.Contains(manual, []byte("`--"+flag.Name+"`")) {
				t.Errorf("docs/configuration.md lacks --%s", flag.Name)
			}
		}
		for _, child := range command.Children {
			check(child)
		}
	}
	check(kong.Must(&cli{}).Model.Node)
}
