package batch_test

import (
	"os"
	"os/exec"
	"strconv"
	"testing"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// The variables that make the test binary the process that is killed.
const (
	victimURL  = "SHELFLIFE_TEST_VICTIM_URL"
	victimDir  = "SHELFLIFE_TEST_VICTIM_DIR"
	victimStep = "SHELFLIFE_TEST_VICTIM_STEP"
)

// The process is killed after the first write of an apply, then after the
// second, and so on, until it lives to finish.
func TestAKilledProcessLeavesAllOrNothing(t *testing.T) {
	if step := os.Getenv(victimStep); step != "" {
		applyAndDie(t, step)
		return
	}
	t.Parallel()
	for name, config := range map[string]database.Config{"sqlite": {DataDir: t.TempDir()}, "mariadb": {URL: testserver.MariaDBURL(t)}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, testserver.OpenDatabase(t, config))
			s.submit(with(batch.Create), named(0, "A"), named(0, "B"))
			b := s.stage(with(batch.Upsert), price("A", "11"), named(0, "C"), price("B", "12"))

			step := 1
			for ; !b.State.Committed(); step++ {
				s.wantProducts("A 10.00 v1", "B 10.00 v1")
				victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestAKilledProcessLeavesAllOrNothing$")
				victim.Env = append(os.Environ(), victimURL+"="+config.URL, victimDir+"="+config.DataDir, victimStep+"="+strconv.Itoa(step))
				if output, err := victim.CombinedOutput(); victim.ProcessState.ExitCode() > 0 {
					t.Fatalf("step %d: %v\n%s", step, err, output)
				}
				testserver.Must(t, s.Sweep(t.Context()))
				if b = s.must(s.Get(t.Context(), b.ID)); !b.State.Committed() && b.State != batch.Failed {
					t.Fatalf("step %d: the batch is %s", step, b.State)
				}
			}
			s.wantProducts("A 11.00 v2", "B 12.00 v2", "C 10.00 v1")
			if step < 7 {
				t.Errorf("the process was killed only %d times", step-2)
			}
		})
	}
}

func applyAndDie(t *testing.T, step string) {
	db, err := database.Open(t.Context(), database.Config{URL: os.Getenv(victimURL), DataDir: os.Getenv(victimDir)})
	testserver.Must(t, err)
	left, err := strconv.Atoi(step)
	testserver.Must(t, err)
	afterEachWrite(t, db, func(tx *gorm.DB) {
		if _, inTransaction := tx.Statement.ConnPool.(gorm.TxCommitter); !inTransaction {
			return
		}
		if left--; left == 0 {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			select {}
		}
	})
	newShop(t, db).apply(batch.Batch{ID: 2}, confirmed)
}

func afterEachWrite(t *testing.T, db *database.DB, do func(tx *gorm.DB)) {
	testserver.Must(t, db.Callback().Raw().After("*").Register("test", do))
	testserver.Must(t, db.Callback().Update().After("*").Register("test", do))
	testserver.Must(t, db.Callback().Create().After("*").Register("test", do))
}

// An instance that was only slow must not commit what another has reported as failed.
func TestAnApplyGivenUpForDeadCannotCommit(t *testing.T) {
	t.Parallel()
	s := newShop(t, testserver.MariaDB(t))
	s.submit(with(batch.Create), named(0, "A"))
	draft := s.stage(ada, price("A", "11"))

	unlock := testserver.LockProduct(t, s.db, 1)
	if b := s.apply(draft, batch.Options{Patience: 1}); b.State != batch.Applying {
		t.Fatalf("the batch is %s", b.State)
	}
	testserver.Must(t, s.Sweep(t.Context()))
	unlock()
	s.Close(t.Context())

	s.wantProducts("A 10.00 v1")
	if b := s.must(s.Get(t.Context(), draft.ID)); b.State != batch.Failed || b.Failure.Code != "batch_interrupted" {
		t.Errorf("the batch is %+v", b)
	}
}
