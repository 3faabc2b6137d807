package database_test

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestEverySessionLimitsItsWaits(t *testing.T) {
	t.Parallel()
	var limits string
	testserver.Must(t, testserver.MariaDB(t).Raw(`SELECT CONCAT_WS(' ', @@wait_timeout, @@net_read_timeout, @@net_write_timeout,
		@@innodb_lock_wait_timeout, @@lock_wait_timeout)`).Scan(&limits).Error)
	if limits != "10 10 10 50 50" {
		t.Errorf("the limits are %s", limits)
	}
}

func TestATransactionThatFallsSilentLosesItsLocks(t *testing.T) {
	t.Parallel()
	address := testserver.MariaDBURL(t)
	other := testserver.OpenDatabase(t, database.Config{URL: address})
	paused := testserver.OpenDatabase(t, database.Config{URL: address + "?wait_timeout=2"})

	err := paused.Write(t.Context(), func(tx *gorm.DB) error {
		testserver.Must(t, tx.Exec(addLease, "paused").Error)
		testserver.Must(t, other.Exec(addLease, "other").Error) // waits for the same row
		return nil
	})
	var holder string
	testserver.Must(t, other.Raw("SELECT holder FROM shelflife_job_leases").Scan(&holder).Error)
	if err == nil || holder != "other" {
		t.Errorf("Write = %v, and the row is %s's", err, holder)
	}
}

func TestACommitWithNoDeadlineGivesUpOnASilentServer(t *testing.T) {
	t.Parallel()
	address, err := url.Parse(testserver.MariaDBURL(t))
	testserver.Must(t, err)
	proxy := testserver.StartProxy(t, address.Host)
	address.Host, address.RawQuery = proxy.Addr, "readTimeout=2s"
	db := testserver.OpenDatabase(t, database.Config{URL: address.String()})

	err = db.Write(t.Context(), func(*gorm.DB) error {
		proxy.Delay(t, time.Hour)
		return nil
	})
	if !database.IsUnreachable(err) {
		t.Errorf("Write = %v", err)
	}
}

func TestCheckWritesNoticesWritesThatHang(t *testing.T) {
	t.Parallel()
	db := testserver.MariaDB(t)
	testserver.Must(t, db.CheckWrites(t.Context()))

	lock := db.Begin()
	defer lock.Rollback()
	testserver.Must(t, lock.Exec("UPDATE shelflife_counters SET value = 0").Error)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := db.CheckWrites(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("CheckWrites = %v", err)
	}
}

func TestCheckWritesRemembersAWriteThatFoundNoSpace(t *testing.T) {
	t.Parallel()
	db := testserver.SQLite(t)
	db.Pool().SetMaxOpenConns(1)
	testserver.Must(t, db.Exec("PRAGMA max_page_count = 1").Error) // no more than it has
	testserver.Must(t, db.CheckWrites(t.Context()))

	if err := db.Exec(addLease, strings.Repeat("x", 1<<20)).Error; !database.IsFull(err) {
		t.Fatalf("a large insert got %v", err)
	}
	testserver.Must(t, db.Exec(addLease, "small enough").Error)
	if err := db.CheckWrites(t.Context()); !database.IsFull(err) {
		t.Errorf("CheckWrites = %v", err)
	}
}

func TestAWaitForALockThatRunsOutIsToldApart(t *testing.T) {
	t.Parallel()
	for impatient, db := range map[string]*database.DB{
		"SET innodb_lock_wait_timeout = 0": testserver.MariaDB(t), "PRAGMA busy_timeout = 0": testserver.SQLite(t),
	} {
		const raise = "UPDATE shelflife_counters SET value = value + 1"
		lock := db.Begin()
		testserver.Must(t, lock.Exec(raise).Error)
		err := db.Connection(func(conn *gorm.DB) error {
			testserver.Must(t, conn.Exec(impatient).Error)
			return conn.Exec(raise).Error
		})
		testserver.Must(t, lock.Rollback().Error)
		if !database.IsLocked(err) {
			t.Errorf("after %s: %v", impatient, err)
		}
	}
}
