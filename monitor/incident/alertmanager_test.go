package incident_test

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
)

type firingAlert struct {
	Labels       map[string]string `json:"labels"`
	Annotations  map[string]string `json:"annotations"`
	GeneratorURL string            `json:"generatorURL"`
}

// startAlertmanager returns its URL, and a function that lists what is firing.
func startAlertmanager(t *testing.T) (string, func() []firingAlert) {
	t.Helper()
	dir, addr := t.TempDir(), testserver.FreeAddr(t)
	config := filepath.Join(dir, "alertmanager.yml")
	testserver.Must(t, os.WriteFile(config, []byte("route: {receiver: nobody}\nreceivers: [{name: nobody}]\n"), 0o600))
	program := testserver.Program(t, "SHELFLIFE_TEST_ALERTMANAGER", "prometheus-alertmanager", "alertmanager")
	testserver.StartProcess(t, exec.Command(program,
		"--config.file="+config, "--storage.path="+dir, "--web.listen-address="+addr, "--cluster.listen-address=",
	)).WaitForListener(t, addr)

	return "http://" + addr, func() (alerts []firingAlert) {
		response, err := http.Get("http://" + addr + "/api/v2/alerts")
		testserver.Must(t, err)
		defer response.Body.Close()
		testserver.Must(t, json.NewDecoder(response.Body).Decode(&alerts))
		return alerts
	}
}

func TestRealAlertmanagerFiresAndResolves(t *testing.T) {
	t.Parallel()
	address, firing := startAlertmanager(t)
	db := testserver.SQLite(t)
	store := incident.NewStore(db)
	channelID := addChannel(t, store, notifytest.Target{Kind: string(notify.Alertmanager), URL: address})
	desk, _ := startDesk(t, db, alone)

	desk.Report(deletes(3))
	testserver.Eventually(t, "the alert to fire", func() bool { return len(firing()) == 1 })
	alert := firing()[0]
	want := map[string]string{"alertname": "ShelflifeIncident", "deployment": "shop-eu", "kind": "delete", "severity": "critical"}
	if diff := cmp.Diff(want, alert.Labels); diff != "" {
		t.Error(diff)
	}
	if !strings.Contains(alert.Annotations["description"], "Do first:") || alert.GeneratorURL != consoleURL+"/incidents/1" {
		t.Errorf("got %+v", alert)
	}

	awaitDeliveries(t, store, 1)
	testserver.Must(t, store.Resolve(t.Context(), 1, "admin"))
	testserver.Eventually(t, "the alert to resolve", func() bool { return len(firing()) == 0 })

	delivery, err := desk.SendTest(t.Context(), store, channelID, "admin")
	if alerts := firing(); err != nil || delivery.Error != "" || len(alerts) != 1 || alerts[0].Labels["alertname"] != "ShelflifeTest" {
		t.Errorf("the test gave %+v, %v, and fired %+v", delivery, err, alerts)
	}
}
