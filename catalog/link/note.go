package link

import (
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// Note is about a row that the link could not settle by itself. It lasts as long as its cause.
type Note struct {
	// ProductID is the row's id. The note about rows that have no valid id has zero.
	ProductID int64 `gorm:"primaryKey;autoIncrement:false"`
	Kind      Kind  `gorm:"primaryKey"`
	// SKU is set if there is no such product yet.
	SKU string
	// Problem says why, except for Outside and Absent.
	Problem *problem.Error `gorm:"serializer:json"`
	// Theirs holds the values that wait for a person.
	Theirs catalog.Patch `gorm:"serializer:json"`
	// Ours marks the values that a Suspect row would replace, so that an edit of them renews its draft.
	Ours    string
	FoundAt time.Time
	// BatchID is the draft that was made of a Suspect or Absent row.
	BatchID int64
	// KeepOurs is a person's answer to an Outside note.
	KeepOurs bool
	// Recheck asks the link to read the row again soon.
	Recheck bool
}

// TableName tells gorm where notes are kept.
func (Note) TableName() string { return "shelflife_link_notes" }

// AfterFind is gorm's hook. It applies catalog.WithHidden to every note that is read.
func (n *Note) AfterFind(tx *gorm.DB) error {
	hidden := catalog.Hidden(tx.Statement.Context)
	n.Problem = hidden.Redact(n.Problem)
	for field := range (hidden & n.Theirs.Fields()).Each() {
		n.Theirs[field] = ""
	}
	return nil
}

// Kind says what is the matter with a row.
type Kind string

// The kinds.
const (
	Refused   Kind = "refused"   // its values are not valid, so the product keeps those it has
	Suspect   Kind = "suspect"   // a guard tripped, so that part waits in a draft
	Absent    Kind = "absent"    // an active product has no row, and its withdrawal waits in a draft
	Outside   Kind = "outside"   // someone else wrote a column of edited_here
	Unwritten Kind = "unwritten" // the UPDATE failed, and will be tried again
)

var heldKinds = []Kind{Suspect, Absent}

// saysTheSame reports whether two notes have one cause, so that the older may stay.
func (n Note) saysTheSame(other Note) bool {
	if n.Kind != other.Kind || n.SKU != other.SKU || n.Ours != other.Ours || !maps.Equal(n.Theirs, other.Theirs) {
		return false
	}
	a, b := n.Problem, other.Problem
	return a == b || a != nil && b != nil && a.Field == b.Field && a.Phrase.Text == b.Phrase.Text && slices.Equal(a.Phrase.Args, b.Phrase.Args)
}

type notes []Note

func (all notes) of(kind Kind) (Note, bool) {
	if i := slices.IndexFunc(all, func(n Note) bool { return n.Kind == kind }); i >= 0 {
		return all[i], true
	}
	return Note{}, false
}

func (all notes) without(kinds ...Kind) notes {
	return slices.DeleteFunc(slices.Clone(all), func(n Note) bool { return slices.Contains(kinds, n.Kind) })
}

// lacking returns those of all that others does not have.
func (all notes) lacking(others notes) notes {
	return slices.DeleteFunc(slices.Clone(all), func(n Note) bool { return slices.ContainsFunc(others, n.saysTheSame) })
}
