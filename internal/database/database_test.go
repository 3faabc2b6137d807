package database_test

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

func TestInstancesThatStartTogetherAllMigrate(t *testing.T) {
	for name, config := range map[string]database.Config{
		"sqlite":  {DataDir: t.TempDir() + "/odd name?#"},
		"mariadb": {URL: testserver.MariaDBURL(t)},
	} {
		var instances errgroup.Group
		for range 4 {
			instances.Go(func() error {
				db, err := database.Open(t.Context(), config)
				if err != nil {
					return err
				}
				defer db.Close()
				return db.Migrate(t.Context())
			})
		}
		if err := instances.Wait(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestANewerSchemaIsRefused(t *testing.T) {
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		testserver.Must(t, db.Exec("INSERT INTO shelflife_migrations (version_id, is_applied) VALUES (9999, TRUE)").Error)
		if err := db.Migrate(t.Context()); err == nil || !strings.Contains(err.Error(), "newer release") {
			t.Errorf("Migrate = %v, want a refusal", err)
		}
	})
}

func TestNowFollowsTheDatabaseClock(t *testing.T) {
	// This session variable stops the server's clock at a time of our choosing.
	db := testserver.OpenDatabase(t, database.Config{URL: testserver.MariaDBURL(t) + "?timestamp=1000000000"})
	if ahead := db.Now().Sub(time.Unix(1_000_000_000, 0)); ahead < 0 || ahead > time.Hour {
		t.Errorf("Now is %v from the database's clock", ahead)
	}
}

func TestTimesCompareAcrossZones(t *testing.T) {
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		at := time.Date(2026, 1, 1, 8, 0, 0, 123456000, time.FixedZone("CST", 8*3600))
		testserver.Must(t, db.Exec("INSERT INTO shelflife_job_leases (name, holder, expires_at) VALUES ('job', 'holder', ?)", at).Error)
		var got time.Time
		testserver.Must(t, db.Raw("SELECT expires_at FROM shelflife_job_leases WHERE expires_at < ?", at.UTC().Add(time.Microsecond)).Scan(&got).Error)
		if !got.Equal(at) {
			t.Errorf("read %v, want %v", got, at)
		}
	})
}

func TestABadURLIsRefusedWithoutItsPassword(t *testing.T) {
	for _, url := range []string{
		"postgres://shop:hunter2@127.0.0.1/shop",
		"mysql://shop:hunter2@127.0.0.1:3306",
		"mysql://shop:hunter2%@127.0.0.1/shop",
		"shop:hunter2@tcp(127.0.0.1)/shop",
	} {
		_, err := database.Open(t.Context(), database.Config{URL: url})
		if err == nil || !strings.Contains(err.Error(), "mysql://") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Open(%q) = %v", url, err)
		}
	}
}
