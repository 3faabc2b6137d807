package testserver

import (
	"crypto/rand"
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// MySQLServer is a MariaDB process, or a MySQL one if
// SHELFLIFE_TEST_MYSQL_SERVER names its mysqld.
type MySQLServer struct {
	*Process
	Addr string

	program, dir string
	options      []string
	releaseAddr  func()
}

// StartMariaDB starts a server for this test alone, which may Kill, Freeze and
// Restart it. Options override the small, fast defaults.
func StartMariaDB(t testing.TB, options ...string) *MySQLServer {
	t.Helper()
	server := startMariaDB(t, options)
	t.Cleanup(server.remove)
	// A new data directory does not survive a crash until it has been flushed once.
	server.Terminate()
	server.Restart(t)
	return server
}

// StartDurableMariaDB is for benchmarks. Its server has production's buffers, and
// flushes every commit to disk.
func StartDurableMariaDB(t testing.TB) *MySQLServer {
	t.Helper()
	return StartMariaDB(t, "--innodb-buffer-pool-size=2G", "--innodb-log-file-size=1G",
		"--innodb-flush-log-at-trx-commit=1", "--innodb-doublewrite=1", "--loose-skip-debug-no-sync", "--innodb-file-per-table=1")
}

func startMariaDB(t testing.TB, options []string) *MySQLServer {
	t.Helper()
	dir, err := os.MkdirTemp("", "shelflife-mysql-")
	Must(t, err)
	server := &MySQLServer{program: Program(t, "SHELFLIFE_TEST_MYSQL_SERVER", "mariadbd"), dir: dir}
	server.Addr, server.releaseAddr = reserveAddr(t)
	server.options = []string{"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--tmpdir=" + dir}
	if os.Geteuid() == 0 {
		server.options = append(server.options, "--user=root")
	}
	server.initialize(t)
	server.options = append(server.options,
		"--bind-address=127.0.0.1", "--port="+Port(server.Addr), "--socket="+filepath.Join(dir, "socket"),
		"--skip-log-bin", "--max-connections=1000", "--performance-schema=off",
		"--innodb-flush-log-at-trx-commit=2", "--innodb-doublewrite=0", "--loose-debug-no-sync")
	server.options = append(server.options, options...)
	server.Restart(t)
	return server
}

// initialize prepares the data directory. MariaDB needs no more than an empty
// one as long as it checks no passwords, which saves seconds.
func (s *MySQLServer) initialize(t testing.TB) {
	t.Helper()
	version, err := exec.Command(s.program, "--version").Output()
	Must(t, err)
	if strings.Contains(string(version), "MariaDB") {
		Must(t, os.Mkdir(filepath.Join(s.dir, "data"), 0o700))
		// One file for all tables halves the cost of migrating a new database.
		s.options = append(s.options, "--skip-grant-tables", "--innodb-file-per-table=0")
		return
	}
	if output, err := exec.Command(s.program, append(s.options, "--initialize-insecure")...).CombinedOutput(); err != nil {
		t.Fatalf("initialize MySQL: %v\n%s", err, output)
	}
}

// Restart starts the server again, with its data, after Kill.
func (s *MySQLServer) Restart(t testing.TB) {
	t.Helper()
	s.Process = startProcess(t, exec.Command(s.program, s.options...))
	s.WaitFor(t, func() bool { return s.exec("DO 1") == nil })
}

// NewDatabase creates an empty database and returns its URL.
func (s *MySQLServer) NewDatabase(t testing.TB) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	Must(t, s.exec("CREATE DATABASE "+name))
	return "mysql://root@" + s.Addr + "/" + name
}

func (s *MySQLServer) exec(statements string) error {
	pool, err := sql.Open("mysql", "root@tcp("+s.Addr+")/?multiStatements=true")
	if err != nil {
		return err
	}
	defer pool.Close()
	_, err = pool.Exec(statements)
	return err
}

func (s *MySQLServer) remove() {
	s.Kill()
	s.releaseAddr()
	_ = os.RemoveAll(s.dir)
}

// shared serves all of a package's tests, since starting takes a second.
var shared struct {
	sync.Mutex
	server *MySQLServer
}

// MariaDBURL creates an empty database on the server that the package's tests
// share, and returns its URL. The package's TestMain must call Main.
func MariaDBURL(t testing.TB) string {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.server == nil {
		shared.server = startMariaDB(t, nil)
		AtExit(shared.server.remove)
	}
	return shared.server.NewDatabase(t)
}
