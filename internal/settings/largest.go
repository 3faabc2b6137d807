package settings

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/internal/database"
)

// An instance puts its lifetimes on record before it uses them, and renews the
// record while it does. That is how an edit on one instance can allow for a
// TTL that was lowered a minute ago, or that another was given by a flag.
const (
	renewAfter = 3 * time.Second
	// trustFor is how long an instance uses settings without reading them again.
	trustFor = 10 * time.Second
	// recordFor outlasts the last use, and leaves time for a fill begun then.
	recordFor = renewAfter + trustFor + 7*time.Second
)

// lifetimeRecord says that until NeededUntil, an entry may live as long as
// this, or a local copy lag as far.
type lifetimeRecord struct {
	LongestTTL  time.Duration `gorm:"primaryKey;autoIncrement:false"`
	LocalLag    time.Duration `gorm:"primaryKey;autoIncrement:false"`
	Format      string        `gorm:"primaryKey"`
	UsedUntil   time.Time
	NeededUntil time.Time
	// These two tell the first release's renewals from later ones': see unmarkedUntil.
	MarkedUntil   *time.Time
	UnmarkedUntil *time.Time `gorm:"->"`
}

// Lifetimes returns the lifetimes that the cache may use at this moment.
//
// An instance that was paused, or cut off from the database, may have missed a
// change, and its record may have run out. Until it has caught up it gets only
// what every promise allows for.
func (s *Store) Lifetimes() Lifetimes {
	if s.Stale() {
		return s.inUse.Load().whileStale()
	}
	return s.inUse.Load().Lifetimes
}

// Stale reports whether the settings were read too long ago for Lifetimes to use them.
func (s *Store) Stale() bool { return time.Since(s.inUse.Load().read) > trustFor }

func (s *Store) record(tx *gorm.DB, l Lifetimes) error {
	usedUntil := s.db.Now().Add(recordFor)
	err := upsertRecord(tx, lifetimeRecord{
		LongestTTL:  l.LongestTTL(),
		LocalLag:    l.LocalLag,
		Format:      s.cache.Format,
		UsedUntil:   usedUntil,
		NeededUntil: usedUntil.Add(l.LongestTTL() + l.LocalLag),
	})
	if err == nil && l.LocalLag > 0 {
		err = upsertRecord(tx, keptLagRecord(l, s.cache.Format, usedUntil))
	}
	if err != nil || l.EdgeTTL == 0 {
		return err
	}
	return upsertRecord(tx, edgeRecord(l, usedUntil))
}

func upsertRecord(tx *gorm.DB, r lifetimeRecord) error {
	r.MarkedUntil = &r.UsedUntil
	return tx.Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "longest_ttl"}, {Name: "local_lag"}, {Name: "format"}},
		DoUpdates: renewal(),
	}).Create(&r).Error
}

func neededRecords(ctx context.Context, db *database.DB, now time.Time) (records []lifetimeRecord, err error) {
	err = db.WithContext(ctx).Where("needed_until > ?", now).Find(&records).Error
	return records, err
}

// Largest bounds how long a value that is cached now, anywhere, can last.
type Largest struct {
	// TTL is the most that any entry has left, or that a fill may give it.
	TTL      time.Duration
	LocalLag time.Duration
	// EdgeLag is the largest [Lifetimes.EdgeLag].
	EdgeLag time.Duration
	// MixedFormats is true while an instance may be serving entries that this
	// one cannot see, because they are in another format.
	MixedFormats bool
}

// Lag is how long after an entry is gone its value may still be served.
func (l Largest) Lag() time.Duration { return max(l.LocalLag, l.EdgeLag) }

// Largest reads the record of every instance's lifetimes, past and present.
func (s *Store) Largest(ctx context.Context) (Largest, error) {
	now := s.db.Now()
	records, err := neededRecords(ctx, s.db, now)
	if err != nil {
		return Largest{}, err
	}
	own := s.Current()
	largest := Largest{TTL: own.LongestTTL(), LocalLag: own.LocalLag, EdgeLag: own.EdgeLag()}
	for _, r := range records {
		unusedFor := max(now.Sub(r.UsedUntil), 0)
		if r.Format == edgeFormat {
			largest.EdgeLag = max(largest.EdgeLag, r.LocalLag-unusedFor)
			continue
		}
		largest.TTL = max(largest.TTL, r.LongestTTL-unusedFor)
		largest.LocalLag = max(largest.LocalLag, r.LocalLag-unusedFor)
		// Entries of another format count until they expire: a rollback would
		// serve them again.
		largest.MixedFormats = largest.MixedFormats || r.Format != s.cache.Format && r.LongestTTL > 0
	}
	return largest, nil
}
