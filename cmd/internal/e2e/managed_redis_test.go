package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestListsAreCachedAndPublishNowEndsOnAManagedRedis(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string]func(t *testing.T) []string{
		"CLIENT is blocked": func(t *testing.T) []string {
			return []string{"--redis", testserver.StartRedis(t, `rename-command CLIENT ""`).URL()}
		},
		"SCAN is not allowed": func(t *testing.T) []string {
			return []string{"--redis", testserver.StartRedis(t, "user default on nopass ~* &* +@all -scan").URL()}
		},
		"a cluster behind one address": func(t *testing.T) []string {
			return []string{"--redis", testserver.StartOneNodeCluster(t).URL()}
		},
		"nutcracker": func(t *testing.T) []string {
			url, _ := testserver.StartNutcracker(t)
			return []string{"--redis", url, "--no-watch"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ids := firstIDs(20)
			site := apptest.Embedded(t).Seed(len(ids))
			instance := site.Start(append(flags(t), "--local-copy-mb", "0", "--local-lag", "50ms", "--redis-timeout", "10s")...)

			list := "/api/v1/products?ids=" + strings.ReplaceAll(strings.Trim(fmt.Sprint(ids), "[]"), " ", ",")
			instance.Customer.Get(list).Want(http.StatusOK)
			for _, id := range ids {
				response := instance.Customer.Get(fmt.Sprint("/api/v1/products/", id)).Want(http.StatusOK)
				if status := response.Header.Get("Cache-Status"); !strings.Contains(status, "detail=redis") {
					t.Errorf("after the list, product %d has Cache-Status %q", id, status)
				}
			}

			publishAndConfirm(t, instance, submitPrice(t, instance, batch.Spec{}, "7777", ids...))
			for _, id := range ids {
				if price := instance.Price(id); price != "7777.00" {
					t.Errorf("after the confirmation, product %d costs %s", id, price)
				}
			}

			// An audit that kept failing would be reported as a stalled job.
			audited := regexp.MustCompile(`loop="drift_audit"\} [1-9]`)
			testserver.Eventually(t, "a round of the drift audit", func() bool { return audited.MatchString(instance.Visitor().Get("/metrics").Body) })
		})
	}
}
