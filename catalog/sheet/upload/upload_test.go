package upload_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/shelflife/shelflife/catalog/sheet/upload"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

func expectNothingStored(t *testing.T, db *database.DB) {
	t.Helper()
	for _, table := range []string{"shelflife_uploads", "shelflife_upload_chunks"} {
		var count int64
		if err := db.Table(table).Count(&count).Error; err != nil || count != 0 {
			t.Errorf("%s has %d rows (%v)", table, count, err)
		}
	}
}

func TestAnotherInstanceReadsTheSameBytesUntilTheyArePruned(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		content := make([]byte, 1_200_000)
		rand.Read(content)
		saved, err := upload.NewStore(db).Save(t.Context(), "editor", "价格.csv", bytes.NewReader(content))
		testserver.Must(t, err)

		other := upload.NewStore(db)
		testserver.Must(t, other.Staged(t.Context(), saved.ID, 7, "encoding=gbk"))
		found, err := other.OfBatch(t.Context(), 7)
		testserver.Must(t, err)
		got, err := io.ReadAll(other.Content(t.Context(), found))
		if err != nil || !bytes.Equal(got, content) || found.Name != "价格.csv" || found.Form != "encoding=gbk" {
			t.Fatalf("read %d bytes of %+v: %v", len(got), found, err)
		}

		halfRead := other.Content(t.Context(), found)
		_, err = halfRead.Read(make([]byte, 1))
		testserver.Must(t, err)
		testserver.Must(t, other.Prune(t.Context(), db.Now().Add(time.Second)))
		if _, err := io.ReadAll(halfRead); !problem.HasCode(err, upload.CodeGone) {
			t.Errorf("reading a pruned upload: %v", err)
		}
		expectNothingStored(t, db)
	})
}

func TestABrokenUploadLeavesNothing(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		broken := io.MultiReader(bytes.NewReader(make([]byte, 600_000)), iotest.ErrReader(io.ErrUnexpectedEOF))
		if _, err := upload.NewStore(db).Save(t.Context(), "editor", "a.csv", broken); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("got %v", err)
		}
		expectNothingStored(t, db)
	})
}

func TestOnlyAPersonsLatestUploadsAreKept(t *testing.T) {
	t.Parallel()
	store := upload.NewStore(testserver.SQLite(t))
	save := func(actor string) int64 {
		saved, err := store.Save(t.Context(), actor, "a.csv", strings.NewReader("A,1"))
		testserver.Must(t, err)
		return saved.ID
	}
	others, oldest, second := save("other"), save("editor"), save("editor")
	for range upload.KeptPerActor - 1 {
		save("editor")
	}
	for id, kept := range map[int64]bool{others: true, oldest: false, second: true} {
		if _, err := store.Get(t.Context(), id); (err == nil) != kept {
			t.Errorf("upload %d: %v, want kept = %t", id, err, kept)
		}
	}
}
