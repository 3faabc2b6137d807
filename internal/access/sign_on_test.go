package access_test

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

var limits = access.SignOnLimits{Session: time.Hour, Tokens: 24 * time.Hour}

func eachSignOnStore(t *testing.T, test func(t *testing.T, store *access.Store, db *database.DB)) {
	eachStore(t, func(t *testing.T, store *access.Store, db *database.DB) {
		store.SignOnLimits = limits
		testserver.Must(t, store.AddUser(t.Context(), "test", "admin", access.Admin, password))
		test(t, store, db)
	})
}

func person(subject, label string, role access.Role) access.Identity {
	return access.Identity{Issuer: "https://login.example", Subject: subject, Label: label, Role: role}
}

func signOn(t *testing.T, store *access.Store, who access.Identity) (user access.User, session string) {
	t.Helper()
	session, err := store.SignOn(t.Context(), who)
	testserver.Must(t, err)
	user, err = store.SignedIn(t.Context(), session)
	testserver.Must(t, err)
	return user, session
}

func wantCode(t *testing.T, what string, err error, code string) {
	t.Helper()
	if !problem.HasCode(err, code) {
		t.Errorf("%s: got %v, want %s", what, err, code)
	}
}

func TestANameBelongsToOneSubjectForGood(t *testing.T) {
	eachSignOnStore(t, func(t *testing.T, store *access.Store, _ *database.DB) {
		ctx := t.Context()
		signOn(t, store, person("1", "Admin", access.Viewer))
		testserver.Must(t, store.RemoveUser(ctx, "admin", "sso:admin"))
		for _, c := range []struct {
			who  access.Identity
			want string
		}{
			{person("2", "admin", access.Viewer), "sso:admin#2"},
			{person("1", "renamed", access.Viewer), "sso:admin"},
			{access.Identity{Issuer: "https://other.example", Subject: "1", Label: "admin", Role: access.Viewer}, "sso:admin#3"},
			{person("3", "admin#2", access.Viewer), "sso:admin-2"},
			{person("4", " ", access.Viewer), "sso:4"},
			{person("5", strings.Repeat("梅", 300), access.Viewer), "sso:" + strings.Repeat("梅", 54)},
		} {
			if user, _ := signOn(t, store, c.who); user.Name != c.want || user.Role != access.Viewer {
				t.Errorf("%+v became %s, as %s; want %s", c.who, user.Name, user.Role, c.want)
			}
		}
		if local, err := store.Verify(ctx, access.Credentials{Name: "admin", Password: password}); err != nil || local.Role != access.Admin {
			t.Errorf("the local admin is now %+v: %v", local, err)
		}
		wantCode(t, "a password", store.SetPassword(ctx, "admin", "sso:admin", password), "company_account")
		wantCode(t, "a role", store.SetRole(ctx, "admin", "sso:admin", access.Admin), "company_account")
		wantCode(t, "a local namesake", store.AddUser(ctx, "admin", "sso:mei", access.Admin, password), "name_invalid")
	})
}

func TestFirstSignOnsAtOnceMakeOneUserEach(t *testing.T) {
	eachSignOnStore(t, func(t *testing.T, store *access.Store, _ *database.DB) {
		together(6, func(i int) bool {
			_, err := store.SignOn(t.Context(), person(strconv.Itoa(i%3), "mei", access.Editor))
			if err != nil {
				t.Error(err)
			}
			return err == nil
		})
		users, err := store.Users(t.Context())
		testserver.Must(t, err)
		var names []string
		for _, user := range users {
			names = append(names, user.Name)
		}
		if !slices.Equal(names, []string{"admin", "sso:mei", "sso:mei#2", "sso:mei#3"}) {
			t.Errorf("the users are %q", names)
		}
	})
}

func TestARoleThatIsTakenAwayEndsAtTheNextSignOn(t *testing.T) {
	eachSignOnStore(t, func(t *testing.T, store *access.Store, _ *database.DB) {
		ctx := t.Context()
		_, session := signOn(t, store, person("1", "mei", access.Admin))
		token, err := store.CreateToken(ctx, "sso:mei", "erp", access.Editor)
		testserver.Must(t, err)
		check := func(when string, role access.Role, tokenWorks bool) {
			t.Helper()
			if user, err := store.SignedIn(ctx, session); user.Role != role || errors.Is(err, access.ErrSignedOut) != (role == "") {
				t.Errorf("%s, the first session is %q: %v", when, user.Role, err)
			}
			if _, err := store.Authenticate(ctx, token); (err == nil) != tokenWorks || problem.HasCode(err, "token_stopped") == tokenWorks {
				t.Errorf("%s, the token: %v", when, err)
			}
		}
		check("at first", access.Admin, true)

		signOn(t, store, person("1", "mei", access.Editor))
		check("demoted", access.Editor, false)
		_, err = store.CreateToken(ctx, "sso:mei", "late", access.Admin)
		wantCode(t, "a token asked for just before", err, "role_too_low")

		signOn(t, store, person("1", "mei", access.Admin))
		check("promoted", access.Admin, true)

		_, err = store.SignOn(ctx, person("1", "mei", ""))
		wantCode(t, "no role", err, "no_role")
		check("with no role", "", false)

		_, session = signOn(t, store, person("1", "mei", access.Admin))
		check("back", access.Admin, true)
		wantCode(t, "the last local admin", store.RemoveUser(ctx, "sso:mei", "admin"), "last_local_admin")
		testserver.Must(t, store.RemoveUser(ctx, "admin", "sso:mei"))
		check("removed", "", false)
	})
}

func TestARoleThatIsNotConfirmedRunsOut(t *testing.T) {
	eachSignOnStore(t, func(t *testing.T, store *access.Store, db *database.DB) {
		ctx := t.Context()
		user, _ := signOn(t, store, person("1", "mei", access.Admin))
		var ends []time.Time
		testserver.Must(t, db.Table("shelflife_sessions").Pluck("expires_at", &ends).Error)
		if len(ends) != 1 || ends[0].Sub(*user.SignedOnAt).Round(10*time.Minute) != limits.Session {
			t.Errorf("a session from %v ends at %v", user.SignedOnAt, ends)
		}

		// A token counts from the sign-in, not from when it was made.
		testserver.Must(t, db.Exec("UPDATE shelflife_users SET signed_on_at = ? WHERE id = ?", db.Now().Add(-limits.Tokens), user.ID).Error)
		secret, err := store.CreateToken(ctx, user.Name, "erp", access.Editor)
		testserver.Must(t, err)
		_, err = store.Authenticate(ctx, secret)
		wantCode(t, "a day after the sign-in", err, "token_stopped")

		// The first release knows of no expiry, so it must not find the token.
		tokens, err := store.Tokens(ctx)
		testserver.Must(t, err)
		if plain := sha256.Sum256([]byte(secret)); tokens[0].SecretHash == hex.EncodeToString(plain[:]) {
			t.Error("the token is stored under its plain hash")
		}
	})
}

func TestPasswordsOffAndTheWayBack(t *testing.T) {
	eachSignOnStore(t, func(t *testing.T, store *access.Store, _ *database.DB) {
		ctx, admin := t.Context(), access.Credentials{Name: "admin", Password: password}
		testserver.Must(t, store.AddUser(ctx, "test", "pricing", access.Editor, password))
		before, err := store.SignIn(ctx, admin)
		testserver.Must(t, err)
		wantSignedOut := func(what, session string) {
			t.Helper()
			_, err := store.SignedIn(ctx, session)
			wantCode(t, what, err, "signed_out")
		}

		store.PasswordsOff = true
		wantSignedOut("an earlier session", before)
		_, err = store.SignIn(ctx, admin)
		wantCode(t, "the right password", err, "passwords_off")
		signOn(t, store, person("1", "mei", access.Editor))

		_, err = store.AllowPassword(ctx, "test", "admin", 25*time.Hour)
		wantCode(t, "too long", err, "allowance_invalid")
		_, err = store.AllowPassword(ctx, "test", "admin", time.Hour)
		testserver.Must(t, err)
		wantSignedOut("an earlier session, once allowed", before)
		_, err = store.SignIn(ctx, access.Credentials{Name: "pricing", Password: password})
		wantCode(t, "another user", err, "passwords_off")
		during, err := store.SignIn(ctx, admin)
		testserver.Must(t, err)
		_, err = store.SignedIn(ctx, during)
		testserver.Must(t, err)

		_, err = store.AllowPassword(ctx, "test", "admin", 0)
		testserver.Must(t, err)
		wantSignedOut("once the allowance has ended", during)
	})
}
