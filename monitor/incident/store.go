package incident

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
)

// Store keeps incidents, silences, channels and the delivery log.
type Store struct {
	db     *database.DB
	keys   secretKeys
	events EventSource
}

// NewStore returns a Store on a migrated database.
func NewStore(db *database.DB) *Store { return &Store{db: db} }

// Filter picks incidents. Its zero fields match everything.
type Filter struct {
	Kind  Kind
	State State
	// Since leaves out incidents whose last event was earlier.
	Since time.Time
	// Before continues a listing from the incident with this id.
	Before int64
	// Limit is at most MaxListed, which is also its default.
	Limit int
}

// MaxListed is the most incidents that one List returns.
const MaxListed = 200

// List returns the incidents that match, newest first.
func (s *Store) List(ctx context.Context, filter Filter) ([]Incident, error) {
	if filter.Limit <= 0 || filter.Limit > MaxListed {
		filter.Limit = MaxListed
	}
	tx := s.db.WithContext(ctx).Order("id DESC").Limit(filter.Limit)
	switch filter.State {
	case "":
	case Open:
		tx = tx.Where("resolved_at IS NULL AND acknowledged_at IS NULL")
	case Acknowledged:
		tx = tx.Where("resolved_at IS NULL AND acknowledged_at IS NOT NULL")
	case Resolved:
		tx = tx.Where("resolved_at IS NOT NULL")
	default:
		return nil, problem.Malformed("bad_state", "The state must be open, acknowledged or resolved.").On("state")
	}
	if filter.Kind != "" {
		if err := filter.Kind.validate(); err != nil {
			return nil, err
		}
		tx = tx.Where("kind = ?", filter.Kind)
	}
	if !filter.Since.IsZero() {
		tx = tx.Where("last_at >= ?", filter.Since)
	}
	if filter.Before > 0 {
		tx = tx.Where("id < ?", filter.Before)
	}
	var incidents []Incident
	err := tx.Find(&incidents).Error
	return incidents, err
}

// Active returns the incidents that are not resolved, most severe first.
func (s *Store) Active(ctx context.Context) ([]Incident, error) {
	var current snapshot
	err := s.db.WithContext(ctx).Where("resolved_at IS NULL").Order("id").Find(&current.incidents).Error
	return current.active(), err
}

// Get returns one incident.
func (s *Store) Get(ctx context.Context, id int64) (Incident, error) {
	return getIncident(s.db.WithContext(ctx), id)
}

// Prune deletes the incidents that were resolved before a time.
func (s *Store) Prune(ctx context.Context, before time.Time) error {
	return s.db.WithContext(ctx).Where("resolved_at < ? AND closed = ?", before, true).Delete(&Incident{}).Error
}

func getIncident(tx *gorm.DB, id int64) (Incident, error) {
	var incident Incident
	err := tx.Take(&incident, "id = ?", id).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = problem.NotFound("incident_not_found", "There is no such incident.")
	}
	return incident, err
}

func (k Kind) validate() error {
	if k.Label() == "" {
		return problem.Malformed("bad_kind", "The kind must be delete, flush, tamper, blocked, eviction, blind, late, drift or unavailable.").On("kind")
	}
	return nil
}
