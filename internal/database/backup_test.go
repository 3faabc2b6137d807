package database_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// It runs the manual's own lines. On MySQL, a dump that keeps its GTIDs does not
// load into the server that it came from.
func TestTheDocumentedBackupRestoresWithGTIDsOn(t *testing.T) {
	t.Parallel()
	server := testserver.StartMariaDB(t, "--log-bin=binlog", "--server-id=1", "--loose-gtid-mode=ON", "--loose-enforce-gtid-consistency=ON")
	admin := testserver.OpenDatabase(t, database.Config{URL: server.NewDatabase(t)})
	testserver.Must(t, admin.Exec("CREATE DATABASE shop").Error)
	shop := database.Config{URL: "mysql://root@" + server.Addr + "/shop"}
	db := testserver.OpenDatabase(t, shop)
	testserver.Must(t, db.Exec(addLease, "holder").Error)
	want := schemaOf(t, db)

	var version string
	testserver.Must(t, db.Raw("SELECT VERSION()").Scan(&version).Error)
	dump := "mysqldump"
	if strings.Contains(version, "MariaDB") {
		dump = "mariadb-dump"
	}
	manual, err := os.ReadFile("../../docs/data.md")
	testserver.Must(t, err)
	documented := func(start string) string {
		line := regexp.MustCompile(`(?m)^` + start + `.*\n`).Find(manual)
		if line == nil {
			t.Fatalf("no line of the manual starts with %q", start)
		}
		return string(line)
	}

	var script strings.Builder
	for _, client := range []string{"mysql", dump} {
		fmt.Fprintf(&script, `%[1]s() { command %[1]s --no-defaults -uroot -h127.0.0.1 -P%[2]s "$@"; }; `, client, testserver.Port(server.Addr))
	}
	script.WriteString(documented("tables=") + documented(dump) + "mysql -e 'DROP DATABASE shop; CREATE DATABASE shop'\n" + documented("mysql shop"))
	command := exec.CommandContext(t.Context(), "bash", "-ec", script.String())
	command.Dir = t.TempDir()
	// A server's clients are beside it, unless they are on the PATH.
	beside := filepath.Dir(testserver.Program(t, "SHELFLIFE_TEST_MYSQL_SERVER", "mariadbd"))
	command.Env = append(os.Environ(), "PATH="+beside+":"+os.Getenv("PATH"))
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if diff := cmp.Diff(want, schemaOf(t, testserver.OpenDatabase(t, shop))); diff != "" {
		t.Errorf("the restored database differs:\n%s", diff)
	}
}
