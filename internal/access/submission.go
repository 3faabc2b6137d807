package access

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/seal"
)

const (
	// repeatWait is how long after a submission a repeat still waits for its answer.
	repeatWait = 25 * time.Second
	// replayFor is how long a repeat gets the first answer, which may show a secret.
	replayFor   = time.Minute
	replayEvery = 50 * time.Millisecond
)

var (
	// ErrAlreadySubmitted answers a repeat when the first answer cannot be shown.
	ErrAlreadySubmitted = errors.New("the form was already submitted")
	// ErrNotRecorded means that a submission is the first, and could not be stored.
	ErrNotRecorded = errors.New("the submission could not be recorded")
)

// Submission is one sending of a form, on whichever instance it arrives.
type Submission struct {
	SecretHash string `gorm:"primaryKey"`
	At         time.Time
	// Answer is empty until Finish, and then encrypted.
	Answer string

	key *seal.Key
}

// Submit records the submission that secret identifies. Its first caller handles
// the form, and then calls Finish or Release. A later one waits for the first
// one's answer, and gets that as replay.
//
// The answer is encrypted with secret, and only secret's hash is stored.
func (s *Store) Submit(ctx context.Context, secret string) (submission Submission, replay string, err error) {
	db := s.db.WithContext(ctx)
	for {
		now := s.db.Now()
		var first Submission
		if err := db.Find(&first, "secret_hash = ?", hashSecret(secret)).Error; err != nil {
			return submission, "", err
		}
		switch age := now.Sub(first.At); {
		case first.SecretHash == "":
			submission = Submission{SecretHash: hashSecret(secret), At: now, key: seal.NewKey(secret)}
			err := db.Create(&submission).Error
			if err == nil {
				return submission, "", nil
			}
			if !errors.Is(err, gorm.ErrDuplicatedKey) {
				return submission, "", errors.Join(ErrNotRecorded, err)
			}
		case first.Answer != "" && age < replayFor:
			replay, err = seal.NewKey(secret).Open(first.Answer)
			return submission, replay, err
		case age > repeatWait: // too late, or the first is slow or its instance died
			return submission, "", ErrAlreadySubmitted
		}
		if err := loop.Sleep(ctx, replayEvery); err != nil {
			return submission, "", err
		}
	}
}

// Finish stores the answer, which must not be empty, for repeats.
func (s *Store) Finish(ctx context.Context, submission Submission, answer string) error {
	return s.db.WithContext(ctx).Model(&submission).Update("answer", submission.key.Seal(answer)).Error
}

// Release lets a submission that changed nothing be tried again.
func (s *Store) Release(ctx context.Context, submission Submission) error {
	return s.db.WithContext(ctx).Delete(&submission).Error
}

// PruneSubmissions forgets the submissions from before a time. After
// SessionLifetime none can be repeated.
func (s *Store) PruneSubmissions(ctx context.Context, before time.Time) error {
	return s.db.WithContext(ctx).Delete(&Submission{}, "at < ?", before).Error
}
