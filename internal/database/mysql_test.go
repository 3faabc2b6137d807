package database_test

import (
	"context"
	"errors"
	"net"
	"net/url"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

const addLease = "INSERT INTO shelflife_job_leases (name, holder, expires_at) VALUES ('job', ?, CURRENT_TIMESTAMP)"

func TestAServerThatNeverGreetsIsGivenUpOn(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	testserver.Must(t, err)
	defer silent.Close()
	ctx, cancel := context.WithTimeout(t.Context(), testserver.Patience)
	defer cancel()

	_, err = database.Open(ctx, database.Config{URL: "mysql://shop@" + silent.Addr().String() + "/shop?timeout=50ms"})
	if !database.IsUnreachable(err) || !strings.Contains(err.Error(), "host and port") {
		t.Errorf("Open = %v, want advice on the address", err)
	}
}

func TestAParameterThatTheDriverPanicsAtIsRefused(t *testing.T) {
	_, err := database.Open(t.Context(), database.Config{URL: "mysql://shop@" + testserver.FreeAddr(t) + "/shop?strict=true"})
	if err == nil || !strings.Contains(err.Error(), "strict") {
		t.Errorf("Open = %v, want the parameter named", err)
	}
}

func TestTheURLCannotLoseTextOrCommits(t *testing.T) {
	address := testserver.MariaDBURL(t)
	other := testserver.OpenDatabase(t, database.Config{URL: address})
	db := testserver.OpenDatabase(t, database.Config{URL: address + "?charset=utf8&collation=utf8_general_ci&autocommit=0"})
	testserver.Must(t, db.Exec(addLease, "🧧").Error)

	var holder string
	testserver.Must(t, other.Raw("SELECT holder FROM shelflife_job_leases").Scan(&holder).Error)
	if holder != "🧧" {
		t.Errorf("another connection reads %q", holder)
	}
}

func TestAConnectionThatHasBecomeReadOnlyIsReplaced(t *testing.T) {
	db := testserver.MariaDB(t)
	db.Pool().SetMaxOpenConns(1)
	testserver.Must(t, db.Exec("SET SESSION TRANSACTION READ ONLY").Error)
	testserver.Must(t, db.Exec(addLease, "holder").Error)
}

func TestAStalledEndOfATransactionHeedsItsContext(t *testing.T) {
	address, err := url.Parse(testserver.MariaDBURL(t))
	testserver.Must(t, err)
	server, errRefused := address.Host, errors.New("refused")

	for outcome, want := range map[error]error{nil: context.Canceled, errRefused: errRefused} {
		proxy := testserver.StartProxy(t, server)
		address.Host = proxy.Addr
		db := testserver.OpenDatabase(t, database.Config{URL: address.String()})
		ctx, cancel := context.WithCancel(t.Context())
		returned := make(chan error, 1)
		go func() {
			returned <- db.Write(ctx, func(*gorm.DB) error {
				proxy.Delay(t, time.Hour)
				time.AfterFunc(100*time.Millisecond, cancel)
				return outcome
			})
		}()

		select {
		case err := <-returned:
			if !errors.Is(err, want) {
				t.Errorf("Write = %v, want %v", err, want)
			}
		case <-time.After(testserver.Patience):
			t.Errorf("Write has not returned %v", want)
		}
		cancel()
		proxy.Cut()
	}
}
