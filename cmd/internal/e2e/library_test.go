package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestAnotherModuleUsesTheCacheAlone(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("../../..")
	testserver.Must(t, err)
	dir := t.TempDir()
	testserver.Must(t, os.CopyFS(dir, os.DirFS("testdata/outside")))
	run := func(program string, args ...string) string {
		t.Helper()
		command := exec.Command(program, args...)
		command.Dir = dir
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %v: %v\n%s", program, args, err, output)
		}
		return string(output)
	}
	const shelflife = "github.com/shelflife/shelflife"
	run("cp", filepath.Join(root, "go.sum"), ".")
	run("go", "mod", "init", "outside")
	run("go", "mod", "edit", "-require", shelflife+"@v0.0.0", "-replace", shelflife+"="+root)
	run("go", "build", "-mod=mod")

	// Package loop needs only the standard library.
	compiled := strings.Replace(run("go", "list", "-deps"), shelflife+"/internal/loop\n", "", 1)
	if unwanted := regexp.MustCompile(`.*(labstack|gorm|prometheus|shelflife/internal).*`).FindString(compiled); unwanted != "" {
		t.Errorf("it also compiles %s", unwanted)
	}
	redis := testserver.StartRedis(t)
	if first, second := run("./outside", redis.Addr), run("./outside", redis.Addr); first != "load [PVG]\nShanghai\n" || second != "Shanghai\n" {
		t.Errorf("it printed %q, then %q", first, second)
	}
}
