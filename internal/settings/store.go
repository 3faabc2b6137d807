package settings

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/problem"
)

const (
	syncEvery = time.Second
	// syncTimeout keeps a long write on SQLite from holding up the next sync.
	syncTimeout = 2 * time.Second
)

// Store keeps one instance in step with the saved settings.
type Store struct {
	db       *database.DB
	log      *slog.Logger
	defaults Settings
	cache    Cache

	syncing  sync.Mutex
	catchUps *rate.Limiter
	inUse    atomic.Pointer[snapshot]
}

// snapshot is the settings that an instance is working with.
type snapshot struct {
	Settings
	revision int64
	// read is when the settings were asked for, and recorded when their
	// lifetimes were last put on record, on this host's monotonic clock.
	read, recorded time.Time
	edgeHold       edgeHold
}

// savedSetting is the table's only row.
type savedSetting struct {
	ID       int64
	Revision int64
	Document Settings `gorm:"serializer:json"`
}

const savedID = 1

// Open reads the settings and records their lifetimes.
func Open(ctx context.Context, db *database.DB, defaults Settings, cache Cache, log *slog.Logger) (*Store, error) {
	defaults, err := defaults.resolve()
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, log: log, defaults: defaults, cache: cache, catchUps: rate.NewLimiter(rate.Every(syncEvery), 1)}
	s.inUse.Store(&snapshot{})
	if err := s.Sync(ctx); err != nil {
		return nil, fmt.Errorf("read the settings: %w", err)
	}
	if err := storeCommandFlags(db.WithContext(ctx), defaults); err != nil {
		return nil, fmt.Errorf("store the flags for commands: %w", err)
	}
	return s, nil
}

// Parse reads and validates a form.
func (s *Store) Parse(form Form) (Settings, error) { return form.Parse(s.cache) }

// Current returns the settings in force. It does no I/O.
func (s *Store) Current() Settings { return s.inUse.Load().Settings }

// Revision returns the settings in force, and the number that Save expects for
// them. It is zero while the flags apply.
func (s *Store) Revision() (Settings, int64) {
	inUse := s.inUse.Load()
	return inUse.Settings, inUse.revision
}

// Run follows changes made on other instances, until ctx ends.
func (s *Store) Run(ctx context.Context) {
	var warned bool
	loop.Loop{Name: "settings_sync", Every: syncEvery, Timeout: syncTimeout, Log: s.log}.Run(ctx, func(ctx context.Context) error {
		err := s.Sync(ctx)
		stale := s.Stale()
		if stale && !warned {
			s.log.Warn("the settings cannot be read, so entries live for 1s until they can", "error", err)
		}
		warned = stale
		return err
	})
}

// Sync puts the saved settings in force, once their lifetimes are on record.
func (s *Store) Sync(ctx context.Context) error {
	s.syncing.Lock()
	defer s.syncing.Unlock()
	return s.sync(ctx)
}

func (s *Store) sync(ctx context.Context) error {
	last := s.inUse.Load()
	next := snapshot{read: time.Now(), recorded: last.recorded}
	var err error
	if next.Settings, next.revision, err = load(s.db.WithContext(ctx), s.defaults); err != nil {
		return err
	}
	changed := next.Lifetimes != last.Lifetimes
	if changed || time.Since(last.recorded) > renewAfter {
		if err = s.record(s.db.WithContext(ctx), next.Lifetimes); err == nil {
			next.recorded = next.read
		} else if changed || errors.Is(s.db.CheckPrimary(ctx), database.ErrReadOnly) {
			return err // a replica's settings may be out of date
		}
		// A primary that refuses writes takes no edits either, so an instance
		// that fails to renew goes on with the lifetimes that it has.
	}
	if holdErr := s.holdEdge(ctx, last, &next); holdErr != nil {
		return holdErr
	}
	s.inUse.Store(&next)
	return err
}

// Read returns the saved settings, or else the defaults, for a command that
// caches nothing.
func Read(ctx context.Context, db *database.DB) (Settings, error) {
	flags, err := readCommandFlags(db.WithContext(ctx))
	if err != nil {
		return Settings{}, err
	}
	s, _, err := load(db.WithContext(ctx), flags.over(Defaults()))
	return s, err
}

func load(tx *gorm.DB, defaults Settings) (Settings, int64, error) {
	var saved struct {
		Revision int64
		Document string
	}
	if err := tx.Raw("SELECT revision, document FROM shelflife_saved_settings WHERE id = ?", savedID).Scan(&saved).Error; err != nil {
		return Settings{}, 0, err
	}
	// A setting that is newer than the release which saved them keeps its default.
	if err := json.Unmarshal([]byte(cmp.Or(saved.Document, "{}")), &defaults); err != nil {
		return Settings{}, 0, err
	}
	resolved, err := defaults.resolve()
	return resolved, saved.Revision, err
}

// CodeStale is the problem of saving over a revision that is no longer the latest.
const CodeStale = "stale_settings"

// Save replaces the settings of the given revision, for every instance, and
// writes each change to the audit log.
func (s *Store) Save(ctx context.Context, next Settings, revision int64, actor string) error {
	if err := next.Validate(s.cache); err != nil {
		return err
	}
	err := s.db.Write(ctx, func(tx *gorm.DB) error {
		last, _, err := load(tx, s.defaults)
		if err != nil {
			return err
		}
		if err := replace(tx, next, revision); err != nil {
			return err
		}
		// Other instances go on with the old lifetimes until they next sync.
		if err := s.record(tx, last.Lifetimes); err != nil {
			return err
		}
		return auditChanges(tx, actor, last.Form(), next.Form())
	})
	if err != nil {
		return err
	}
	return s.Sync(ctx)
}

func replace(tx *gorm.DB, next Settings, revision int64) error {
	row := savedSetting{ID: savedID, Revision: revision + 1, Document: next}
	var result *gorm.DB
	if revision == 0 {
		result = tx.Create(&row)
	} else {
		result = tx.Where("revision = ?", revision).Updates(&row)
	}
	if errors.Is(result.Error, gorm.ErrDuplicatedKey) || (result.Error == nil && result.RowsAffected == 0) {
		return problem.Conflict(CodeStale, "Someone else changed the settings after you opened this page. The audit log says how. Save again to replace their changes.")
	}
	return result.Error
}

func auditChanges(tx *gorm.DB, actor string, last, next Form) error {
	for _, field := range slices.Sorted(maps.Keys(next)) {
		if last[field] == next[field] {
			continue
		}
		what := i18n.Say("Changed the setting %s from %s to %s", field, last[field], next[field])
		if err := audit.Record(tx, audit.Entry{Actor: actor, Area: audit.Settings, Subject: field, What: what}); err != nil {
			return err
		}
	}
	return nil
}
