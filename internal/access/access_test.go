package access_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/crypto/bcrypt"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

const password = "correct horse"

func TestMain(m *testing.M) { testserver.Main(m) }

func eachStore(t *testing.T, test func(t *testing.T, store *access.Store, db *database.DB)) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		store := access.NewStore(db)
		store.PasswordCost = bcrypt.MinCost
		test(t, store, db)
	})
}

// together runs attempt n times at once, and counts those that report true.
func together(n int, attempt func(i int) bool) int {
	var successes atomic.Int32
	var attempts sync.WaitGroup
	for i := range n {
		attempts.Go(func() {
			if attempt(i) {
				successes.Add(1)
			}
		})
	}
	attempts.Wait()
	return int(successes.Load())
}

func TestOneOfSeveralInstancesAddsTheFirstAdmin(t *testing.T) {
	eachStore(t, func(t *testing.T, store *access.Store, _ *database.DB) {
		added := together(4, func(int) bool {
			added, err := store.AddFirstAdmin(t.Context(), access.NewPassword())
			if err != nil {
				t.Error(err)
			}
			return added
		})
		if added != 1 {
			t.Errorf("%d instances added the admin", added)
		}
	})
}

func TestTwoAdminsCannotRemoveEachOther(t *testing.T) {
	eachStore(t, func(t *testing.T, store *access.Store, _ *database.DB) {
		names := []string{"first", "second"}
		for _, name := range names {
			testserver.Must(t, store.AddUser(t.Context(), "test", name, access.Admin, password))
		}
		if removed := together(2, func(i int) bool { return store.RemoveUser(t.Context(), "test", names[i]) == nil }); removed != 1 {
			t.Fatalf("%d admins were removed, want 1", removed)
		}
		users, err := store.Users(t.Context())
		testserver.Must(t, err)
		if err := store.SetRole(t.Context(), "test", users[0].Name, access.Viewer); !problem.HasCode(err, "last_admin") {
			t.Errorf("demoting the last admin: %v", err)
		}
	})
}

func TestGuessesSentAtOnceAreThrottled(t *testing.T) {
	eachStore(t, func(t *testing.T, store *access.Store, db *database.DB) {
		testserver.Must(t, store.AddUser(t.Context(), "test", "pricing", access.Editor, password))
		verify := func(password string) error {
			_, err := store.Verify(t.Context(), access.Credentials{Name: "pricing", Password: password, Address: "192.0.2.1"})
			return err
		}
		guess := func(int) bool { return problem.HasCode(verify("a guess"), "wrong_password") }
		judged := together(20, guess)
		for guess(0) && judged < 20 {
			judged++
		}
		if judged != 5 {
			t.Errorf("%d guesses were judged, want 5", judged)
		}
		testserver.Must(t, db.Exec("UPDATE shelflife_sign_in_attempts SET at = ?", db.Now().AddDate(0, 0, -1)).Error)
		testserver.Must(t, verify(password))
	})
}

func TestASessionExpires(t *testing.T) {
	eachStore(t, func(t *testing.T, store *access.Store, db *database.DB) {
		testserver.Must(t, store.AddUser(t.Context(), "test", " Pricing ", access.Editor, password))
		secret, err := store.SignIn(t.Context(), access.Credentials{Name: "PRICING", Password: password})
		testserver.Must(t, err)
		if user, err := store.SignedIn(t.Context(), secret); err != nil || user.Name != "pricing" {
			t.Fatalf("SignedIn = %+v, %v", user, err)
		}
		testserver.Must(t, db.Exec("UPDATE shelflife_sessions SET expires_at = ?", db.Now().AddDate(0, 0, -1)).Error)
		if _, err := store.SignedIn(t.Context(), secret); !errors.Is(err, access.ErrSignedOut) {
			t.Errorf("SignedIn after expiry: %v", err)
		}
	})
}

func TestChangesAreAuditedAndNoSecretIsStored(t *testing.T) {
	eachStore(t, func(t *testing.T, store *access.Store, db *database.DB) {
		ctx := t.Context()
		testserver.Must(t, store.AddUser(ctx, "test", "pricing", access.Editor, password))
		testserver.Must(t, store.SetRole(ctx, "test", "pricing", access.Viewer))
		testserver.Must(t, store.SetPassword(ctx, "test", "pricing", password))
		session, err := store.SignIn(ctx, access.Credentials{Name: "pricing", Password: password})
		testserver.Must(t, err)
		token, err := store.CreateToken(ctx, "test", "erp", access.Editor)
		testserver.Must(t, err)

		for _, table := range []string{"users", "sessions", "tokens", "audit_entries"} {
			var rows []map[string]any
			testserver.Must(t, db.Table("shelflife_"+table).Find(&rows).Error)
			for _, secret := range []string{password, session, token} {
				if len(rows) == 0 || strings.Contains(fmt.Sprintf("%s", rows), secret) {
					t.Errorf("%s holds %s", table, rows)
				}
			}
		}
		entries, err := audit.Search(ctx, db, audit.Query{Limit: 10})
		testserver.Must(t, err)
		if len(entries) != 4 || entries[2].What.String() != "Changed the role of pricing from editor to viewer" {
			t.Errorf("the audit log holds %+v", entries)
		}
	})
}

func TestABadUserIsRefusedFieldByField(t *testing.T) {
	err := access.NewStore(nil).AddUser(t.Context(), "test", "token:erp", "owner", "short")
	var fields []string
	for _, p := range problem.All(err) {
		fields = append(fields, p.Field)
	}
	if got := strings.Join(fields, " "); got != "name role password" {
		t.Errorf("problems on %q: %v", got, err)
	}
}
