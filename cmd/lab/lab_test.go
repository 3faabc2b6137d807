package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/cmd/lab/report"
)

// TestMain lets the test binary stand in for the lab's, which the rig starts
// again for each strategy and peer.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "host" {
		main()
		return
	}
	os.Exit(m.Run())
}

const tiny = "--products=300 --large-products=600 --rate=400 --edited=5 --connections=4 --db-latency=1ms " +
	"--rounds=1 --window=200ms --short-ttl=1s --trials=3 --crowd=20 --edge-ttl=2s"

// An expectation holds however slow the machine is.
type expectation struct {
	table, row, column string
	least, most        float64
}

const many = 1e9

func TestATinyRound(t *testing.T) {
	shelflife := filepath.Join(t.TempDir(), "shelflife")
	if output, err := exec.Command("go", "build", "-C", "../..", "-o", shelflife, "./cmd/shelflife").CombinedOutput(); err != nil {
		t.Fatalf("build shelflife: %v\n%s", err, output)
	}
	for experiments, expected := range map[string][]expectation{
		"reprice large": {
			{"The 100ms before the edit", "No cache", "Hit rate, %", 0, 0},
			{"The 100ms before the edit", "Shelflife", "Hit rate, %", 1, 100},
			{"Every product cached", "Shelflife, larger: 600", "Resident, MB", 1, many},
		},
		"visible local-off": {
			{"Against visible_by", "Shelflife", "Broken promises", 0, 0},
			{"Against visible_by", "Shelflife, publish now", "Broken promises", 0, 0},
			{"From sending the edit to the new price", "Delete from the binlog", "Longest, ms", 0, many},
			{"One client, on an idle server", "go-zero", "Requests a second", 1, many},
		},
		"flush slow-redis edge": {
			{"The 200ms from FLUSHALL", "The release", "Share answered", 0, 1},
			{"20 clients", "Shelflife, 20ms late", "Requests a second", 0, 20/0.02 + 20/0.2},
			{"The second edge TTL", "Shelflife, behind nginx", "Broken promises", 0, 0},
		},
		"outage": {
			{"Ten TTLs with no database", "Shelflife, stale if error", "Share answered in the last TTL", 0.01, 1},
		},
		"races": {
			{"Against visible_by", "Shelflife", "Wrong after visible_by", 0, 0},
			{"Races", "Read- and write-through", "Two edits: wrong, %", 0, 0},
			{"Faults", "Read- and write-through", "Edits refused, %", 100, 100},
			{"Faults", "Shelflife", "Edits refused, %", 0, 0},
			{"Edits lost in a crash", "Shelflife", "Lost with Redis", 0, 0},
			{"Edits lost in a crash", "Write-behind", "Lost with the instance", 0, 0},
		},
		"expiry warm cold": {
			{"Jitter", "Shelflife, no jitter", "Products read in the worst second", 1, many},
			{"Refresh-ahead", "Shelflife, no refresh-ahead", "Requests that waited", 1, many},
			{"Every product cached", "Constant bytes (the limit)", "× the limit", 1, 1},
			{"Every request a miss", "rueidisaside", "Queries a request", 1, 1.5},
		},
	} {
		t.Run(experiments, func(t *testing.T) {
			t.Parallel()
			out := t.TempDir()
			args := append(strings.Fields(experiments+" "+tiny), "--shelflife", shelflife, "--released", shelflife, "--out", out)
			if err := execute(t.Context(), args, t.Output()); err != nil {
				t.Fatal(err)
			}
			saved, err := report.Open(out)
			if err != nil {
				t.Fatal(err)
			}
			for _, e := range expected {
				e.check(t, saved)
			}
		})
	}
}

func (e expectation) check(t *testing.T, saved *report.Report) {
	t.Helper()
	for _, result := range saved.Results {
		if i := slices.IndexFunc(result.Tables, func(t *report.Table) bool { return t.Title == e.table }); i >= 0 {
			if got := result.Tables[i].Figure(e.row, e.column).Median(); !(got >= e.least && got <= e.most) {
				t.Errorf("%s: %s: %s is %v, want %v to %v", e.table, e.row, e.column, got, e.least, e.most)
			}
			return
		}
	}
	t.Errorf("no table is titled %q", e.table)
}

func TestBadFlagsAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		"--rate=0":                 "--rate must be from 100",
		"--ttl=1500ms":             "--ttl must be from 1s",
		"--products=9 --edited=10": "--edited must be from 1 to 9",
		"warm lukewarm":            `"lukewarm"`,
	} {
		err := execute(t.Context(), append(strings.Fields(args), "--shelflife", os.Args[0]), t.Output())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("lab %s: got %v, want an error with %s", args, err, want)
		}
	}
}
