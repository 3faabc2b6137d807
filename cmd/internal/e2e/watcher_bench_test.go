package e2e

import (
	"math/rand/v2"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
)

// watchedProduction stores incidents as durably as production does.
func watchedProduction(b *testing.B) (*apptest.Site, *apptest.Instance) {
	b.Helper()
	server := testserver.StartMariaDB(b, "--innodb-flush-log-at-trx-commit=1", "--innodb-doublewrite=1", "--loose-debug-no-sync=0")
	site := apptest.ProductionOn(b, server.NewDatabase(b))
	return site, startWatched(b, site, "--drift-sample", "0") // the entries here are not real ones
}

// awaitStoredDeletes polls the database far more closely than Eventually would.
func awaitStoredDeletes(b *testing.B, instance *apptest.Instance, count int64, meanwhile func()) incident.Incident {
	b.Helper()
	for deadline := time.Now().Add(testserver.Patience); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		meanwhile()
		active, err := instance.Incidents().Active(b.Context())
		testserver.Must(b, err)
		if len(active) == 1 && active[0].Kind == incident.Delete && active[0].Count == count {
			return active[0]
		}
	}
	b.Fatalf("the one stored incident never counted exactly %d deletes", count)
	return incident.Incident{}
}

// Each DEL opens an incident of its own, at a random moment soon after the last.
func BenchmarkDeleteToStoredIncident(b *testing.B) {
	site, instance := watchedProduction(b)
	var took []time.Duration
	for b.Loop() {
		testserver.Must(b, site.Redis.Client.SetEx(b.Context(), entryKey(1), "v", time.Minute).Err())
		time.Sleep(rand.N(100 * time.Millisecond))

		sent := time.Now()
		testserver.Must(b, site.Redis.Client.Del(b.Context(), entryKey(1)).Err())
		stored := awaitStoredDeletes(b, instance, 1, func() {})
		took = append(took, time.Since(sent))
		testserver.Must(b, instance.Incidents().Resolve(b.Context(), stored.ID, "benchmark"))
	}
	slices.Sort(took)
	for unit, percent := range map[string]int{"p50-ms": 50, "p99-ms": 99, "max-ms": 100} {
		b.ReportMetric(took[(len(took)-1)*percent/100].Seconds()*1000, unit)
	}
}

// The memory is counted from before the keys are written, so it includes what
// the watcher remembers of them.
func BenchmarkBurstOfDeletes(b *testing.B) {
	const keys, step = 100_000, 10_000
	site, instance := watchedProduction(b)
	each := func(call string, first, last int) {
		script := `for id = ARGV[2], ARGV[3] do local key = ARGV[1] .. id .. ":v1" redis.call(` + call + `) end return 0`
		testserver.Must(b, site.Redis.Client.Eval(b.Context(), script, nil, apptest.KeyPrefix, first, last).Err())
	}
	debug.FreeOSMemory()
	before, peak := memoryHeld(), uint64(0)
	var counting time.Duration

	for b.Loop() {
		for first := 1; first <= keys; first += step {
			each(`"SETEX", key, 180, "v"`, first, first+step-1)
			written := time.Now()
			testserver.Eventually(b, "the watcher to catch up", func() bool { return instance.Watcher().ProvedAt().After(written) })
		}
		began := time.Now()
		each(`"DEL", key`, 1, keys)
		stored := awaitStoredDeletes(b, instance, keys, func() { peak = max(peak, memoryHeld()) })
		counting += time.Since(began)
		testserver.Must(b, instance.Incidents().Resolve(b.Context(), stored.ID, "benchmark"))
	}
	b.ReportMetric(float64(peak-before)/1e6, "more-MB")
	b.ReportMetric(counting.Seconds()*1000/float64(b.N), "ms-to-count")
}

// memoryHeld is all that the Go runtime has from the system.
func memoryHeld() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}
