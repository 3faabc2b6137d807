package access

import (
	"context"
	"errors"
	"time"

	"github.com/shelflife/shelflife/internal/problem"
)

// The limits on failed sign-ins within attemptWindow, across all instances.
// The tightest is for one name from one address, so that a stranger's guesses
// do not easily lock the real user out.
const (
	attemptWindow      = 5 * time.Minute
	attemptsPerPair    = 5
	attemptsPerAddress = 30
	attemptsPerName    = 100
)

var errThrottled = problem.TooMany("sign_in_throttled", "Too many failed sign-ins. Try again in five minutes.")

type signInAttempt struct {
	ID      int64
	Name    string
	Address string
	At      time.Time
}

// countAttempt records the attempt before it is judged, so that guesses sent
// all at once cannot slip under the limit together.
func (s *Store) countAttempt(ctx context.Context, name, address string) error {
	db, now := s.db.WithContext(ctx), s.db.Now()
	attempt := signInAttempt{Name: name, Address: address, At: now}
	if err := db.Create(&attempt).Error; err != nil {
		return err
	}
	var seen struct{ Pair, Address, Name int }
	err := db.Raw(`
		SELECT SUM(name = @Name AND address = @Address) AS pair, SUM(address = @Address) AS address, SUM(name = @Name) AS name
		FROM shelflife_sign_in_attempts WHERE at > @At`,
		signInAttempt{Name: name, Address: address, At: now.Add(-attemptWindow)}).Scan(&seen).Error
	if err != nil {
		return err
	}
	if seen.Pair > attemptsPerPair || seen.Address > attemptsPerAddress || seen.Name > attemptsPerName {
		return errors.Join(errThrottled, db.Delete(&attempt).Error) // a refusal does not prolong the wait
	}
	return db.Delete(&signInAttempt{}, "at <= ?", now.Add(-attemptWindow)).Error
}

func (s *Store) forgetAttempts(ctx context.Context, name, address string) error {
	return s.db.WithContext(ctx).Delete(&signInAttempt{}, "name = ? AND address = ?", name, address).Error
}
