package incident

import (
	"context"
	"strconv"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// Acknowledge records that actor has seen an incident as it stands. That stops
// its updates, unless it grows much larger. Its recovery is still announced.
func (s *Store) Acknowledge(ctx context.Context, id int64, actor string) error {
	return s.AcknowledgeCount(ctx, id, 0, actor)
}

// AcknowledgeCount is Acknowledge by someone who was shown that count, if it is
// not zero. An incident that has already grown much larger stays open.
func (s *Store) AcknowledgeCount(ctx context.Context, id, seen int64, actor string) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		incident, err := getIncident(tx, id)
		if err != nil || !incident.Unseen() {
			return err
		}
		count := incident.Count
		if seen != 0 && seen < count {
			count = seen
		}
		count = max(count, incident.AcknowledgedCount) // a stale page takes back no earlier acknowledgement
		change := Incident{AcknowledgedBy: actor}
		if incident.Kind.IsCondition() || !muchLarger(incident.Count, count) {
			change.AcknowledgedAt, change.AcknowledgedCount = new(s.db.Now()), count
		}
		return respond(tx, id, actor, change, "Acknowledged incident %s")
	})
}

// Resolve ends an incident of events now. The next event opens a new one.
func (s *Store) Resolve(ctx context.Context, id int64, actor string) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		incident, err := getIncident(tx, id)
		if err != nil || incident.State() == Resolved {
			return err
		}
		if incident.Kind.IsCondition() {
			return problem.Conflict("still_going_on", "This is still going on. The incident resolves by itself once the cause is gone.")
		}
		return respond(tx, id, actor, Incident{ResolvedAt: new(s.db.Now()), ResolvedBy: actor}, "Resolved incident %s")
	})
}

// respond sets the fields of change that are not zero, and records who did.
func respond(tx *gorm.DB, id int64, actor string, change Incident, what i18n.Text) error {
	if err := tx.Model(&Incident{ID: id}).Updates(change).Error; err != nil {
		return err
	}
	subject := strconv.FormatInt(id, 10)
	return audit.Record(tx, audit.Entry{Actor: actor, Area: audit.Incidents, Subject: subject, What: i18n.Say(what, subject)})
}

// Silence holds back new messages about one kind of incident. Such incidents
// are still recorded, and one that is open when the silence ends is sent then.
type Silence struct {
	Kind   Kind `gorm:"primaryKey"`
	EndsAt time.Time
	Actor  string
}

// MaxSilence keeps a forgotten silence from lasting for ever.
const MaxSilence = 7 * 24 * time.Hour

// Silence silences a kind for a time from now. Zero ends its silence.
func (s *Store) Silence(ctx context.Context, kind Kind, length time.Duration, actor string) error {
	if err := kind.validate(); err != nil {
		return err
	}
	if length < 0 || length > MaxSilence {
		return problem.Invalid("bad_silence", "A silence lasts at most 7 days.").On("duration")
	}
	silence := Silence{Kind: kind, EndsAt: s.db.Now().Add(length), Actor: actor}
	what := i18n.Say("Silenced “%s” incidents until %s UTC", string(kind), silence.EndsAt.Format(time.DateTime))
	if length == 0 {
		what = i18n.Say("Ended the silence of “%s” incidents", string(kind))
	}
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&silence).Error; err != nil {
			return err
		}
		return audit.Record(tx, audit.Entry{Actor: actor, Area: audit.Incidents, What: what})
	})
}

// Silences returns the silences in force.
func (s *Store) Silences(ctx context.Context) ([]Silence, error) {
	var silences []Silence
	err := s.db.WithContext(ctx).Where("ends_at > ?", s.db.Now()).Order("ends_at").Find(&silences).Error
	return silences, err
}
