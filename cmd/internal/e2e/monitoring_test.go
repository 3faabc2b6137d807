package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

const (
	rulesFile     = "../../../monitor/prometheus/rules.yml"
	dashboardFile = "../../../monitor/grafana/dashboard.json"
)

func promtool(t *testing.T, stdin string, args ...string) {
	t.Helper()
	command := exec.Command(testserver.Program(t, "SHELFLIFE_TEST_PROMTOOL", "promtool"), args...)
	command.Stdin = strings.NewReader(stdin)
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("promtool %s: %v\n%s", strings.Join(args, " "), err, output)
	}
}

func TestAlertRulesFireWhenTheyShould(t *testing.T) {
	t.Parallel()
	promtool(t, "", "test", "rules", "../../../monitor/prometheus/rules_test.yml")
}

func TestTheDashboardsQueriesParse(t *testing.T) {
	t.Parallel()
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	content, err := os.ReadFile(dashboardFile)
	testserver.Must(t, err)
	testserver.Must(t, json.Unmarshal(content, &dashboard))

	rules := []byte("groups:\n- name: dashboard\n  rules:\n")
	for p, panel := range dashboard.Panels {
		for q, query := range panel.Targets {
			rules = fmt.Appendf(rules, "  - {record: panel%d_%d, expr: %q}\n", p, q, strings.ReplaceAll(query.Expr, "$__rate_interval", "1m"))
		}
	}
	path := filepath.Join(t.TempDir(), "rules.yml")
	testserver.Must(t, os.WriteFile(path, rules, 0o600))
	promtool(t, "", "check", "rules", path)
}

func TestEveryMetricInTheRulesAndTheDashboardIsExported(t *testing.T) {
	t.Parallel()
	instance := apptest.Production(t).Seed(3).Start()
	instance.Price(1)
	instance.Customer.Get("/no/such/path").Want(http.StatusNotFound)
	var exported string
	testserver.Eventually(t, "the watcher's first proof", func() bool {
		exported = instance.Visitor().Get("/metrics").Want(http.StatusOK).Body
		return strings.Contains(exported, "\nshelflife_watcher_last_proof_timestamp_seconds")
	})
	promtool(t, exported, "check", "metrics")

	for _, file := range []string{rulesFile, dashboardFile} {
		content, err := os.ReadFile(file)
		testserver.Must(t, err)
		for _, match := range regexp.MustCompile(`[^:](shelflife_\w+)`).FindAllStringSubmatch(string(content), -1) {
			if !strings.Contains(exported, "\n"+match[1]) {
				t.Errorf("%s uses %s, which is not exported", file, match[1])
			}
		}
	}
	if !strings.Contains(exported, `{code="200",listener="api",route="/api/v1/products/:id"} 1`) || strings.Contains(exported, "/no/such") {
		t.Errorf("requests are not counted by route template:\n%s", exported)
	}
}

func TestBackgroundWorkReportsItsLastSuccess(t *testing.T) {
	t.Parallel()
	scraper := apptest.Embedded(t).Start().Visitor()
	for _, name := range []string{"database_clock", "filter_check", "filter_scan", "local_copy_sweep"} {
		succeeded := regexp.MustCompile(`\nshelflife_loop_last_success_timestamp_seconds\{loop="` + name + `"\} [1-9]`)
		testserver.Eventually(t, "the first success of "+name, func() bool {
			return succeeded.MatchString(scraper.Get("/metrics").Want(http.StatusOK).Body)
		})
	}
}
