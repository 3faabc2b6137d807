// Package declared stores the shop's own fields, and keeps the index by which
// they filter.
//
// The values stay in each product's attributes. The index only follows them: it
// reads products without locking any, and no batch writes to it. So declaring a
// field holds up nobody, and a batch costs the same with fields as without.
package declared

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// The limits on declarations. maxNameLength is for keys, labels and choices, in characters.
const (
	MaxFields     = 20
	maxChoices    = 500
	maxNameLength = 64
)

// Store declares fields and keeps their index.
type Store struct {
	db  *database.DB
	log *slog.Logger
}

// NewStore returns the fields kept in db.
func NewStore(db *database.DB, log *slog.Logger) *Store { return &Store{db: db, log: log} }

// Declare adds a field with the key, label, type and choices of asked. In a small
// catalogue it is Ready at once. Otherwise Run makes it so.
func (s *Store) Declare(ctx context.Context, actor string, asked catalog.DeclaredField) error {
	asked, err := cleaned(asked)
	if err != nil {
		return err
	}
	return s.locked(ctx, func(ix *index) error {
		field := catalog.DeclaredField{Key: asked.Key, Label: asked.Label, Type: asked.Type, Choices: asked.Choices, Version: 1}
		if len(ix.fields) >= MaxFields {
			return problem.Conflict("too_many_fields", "The shop already has %s fields, which is the limit.", strconv.Itoa(MaxFields))
		}
		if err := checkUnique(field, ix.fields); err != nil {
			return err
		}
		if len(ix.fields) == 0 { // nothing has followed the log, and the fill will see all that is in it
			if err := ix.skipLog(); err != nil {
				return err
			}
		}
		if err := ix.tx.Create(&field).Error; err != nil {
			return err
		}
		if err := ix.fillAtOnce(field); err != nil {
			return err
		}
		return record(ix.tx, actor, field, i18n.Say("Declared the field “%s” (%s), of type %s", field.Label, field.Key, string(field.Type)))
	})
}

// Change gives the field with asked's ID another label, type or choices, if it
// still has asked's Version. No product changes.
func (s *Store) Change(ctx context.Context, actor string, asked catalog.DeclaredField) error {
	return s.locked(ctx, func(ix *index) error {
		old, err := Find(ix.fields, asked.ID)
		if err != nil {
			return err
		}
		field := old
		field.Label, field.Type, field.Choices, field.Version = asked.Label, asked.Type, asked.Choices, old.Version+1
		if field, err = cleaned(field); err != nil {
			return err
		}
		if old.Version != asked.Version {
			return problem.Conflict("field_changed", "Someone else has changed this field since you opened it. Open it again to see how.")
		}
		if err := checkUnique(field, ix.fields); err != nil {
			return err
		}
		if !field.IndexesAs(old) {
			field.Ready, field.FilledTo = false, 0
		}
		if err := ix.tx.Select("*").Updates(&field).Error; err != nil {
			return err
		}
		if err := ix.fillAtOnce(field); err != nil {
			return err
		}
		return record(ix.tx, actor, field, i18n.Say("Changed the field “%s” (%s), now of type %s", field.Label, field.Key, string(field.Type)))
	})
}

// Remove ends a declaration. Products keep their values.
func (s *Store) Remove(ctx context.Context, actor string, id int64) error {
	return s.locked(ctx, func(ix *index) error {
		field, err := Find(ix.fields, id)
		if err != nil {
			return err
		}
		if err := ix.tx.Model(&field).Update("removed", true).Error; err != nil {
			return err
		}
		return record(ix.tx, actor, field, i18n.Say("Removed the field “%s” (%s)", field.Label, field.Key))
	})
}

// Find returns the one of fields that has an id.
func Find(fields catalog.DeclaredFields, id int64) (catalog.DeclaredField, error) {
	for _, field := range fields {
		if field.ID == id {
			return field, nil
		}
	}
	return catalog.DeclaredField{}, problem.NotFound("field_not_found", "This field has been removed.")
}

func record(tx *gorm.DB, actor string, field catalog.DeclaredField, what i18n.Phrase) error {
	return audit.Record(tx, audit.Entry{Actor: actor, Area: audit.Settings, Subject: field.Name(), What: what})
}

// cleaned trims a declaration, and returns a problem for each part at fault.
func cleaned(field catalog.DeclaredField) (catalog.DeclaredField, error) {
	var keyErr, labelErr, typeErr error
	field.Key, keyErr = parseName(field.Key, "key")
	field.Label, labelErr = parseName(field.Label, "label")
	switch field.Type {
	case catalog.ChoiceType:
		field.Choices, typeErr = parseChoices(field.Choices)
	case catalog.TextType, catalog.NumberType, catalog.SwitchType:
		field.Choices = nil
	default:
		typeErr = problem.Invalid("unknown_field_type", "“%s” is none of text, choice, number and switch.", catalog.Excerpt(string(field.Type))).On("type")
	}
	return field, errors.Join(keyErr, labelErr, typeErr)
}

func parseName(text, input string) (string, error) {
	name, err := catalog.ParseLine(text, maxNameLength)
	if name == "" {
		return "", cmp.Or(err, problem.Invalid("required", "This cannot be empty.")).On(input)
	}
	return name, nil
}

// parseChoices passes over blank lines.
func parseChoices(lines []string) (choices []string, err error) {
	for _, line := range lines {
		choice, err := catalog.ParseLine(line, maxNameLength)
		switch {
		case err != nil:
			return nil, problem.Invalid(err.Code, "The choice “%s” must be one line of at most %s characters.", catalog.Excerpt(line), strconv.Itoa(maxNameLength)).On("choices")
		case choice == "":
		case slices.ContainsFunc(choices, func(other string) bool { return strings.EqualFold(other, choice) }):
			return nil, problem.Invalid("choice_twice", "“%s” is listed twice. Letter case does not count.", choice).On("choices")
		case len(choices) == maxChoices:
			return nil, problem.Invalid("too_many_choices", "A field may have at most %s choices. Make it a text instead.", strconv.Itoa(maxChoices)).On("choices")
		default:
			choices = append(choices, choice)
		}
	}
	if choices == nil {
		return nil, problem.Invalid("required", "List at least one choice.").On("choices")
	}
	return choices, nil
}

// checkUnique also compares labels, by which a pasted heading finds its column.
func checkUnique(field catalog.DeclaredField, all catalog.DeclaredFields) error {
	for builtIn := range catalog.EveryField().Each() {
		if strings.EqualFold(string(builtIn.Label()), field.Label) {
			return errLabelTaken(builtIn.String())
		}
	}
	for _, other := range all {
		switch {
		case other.ID == field.ID:
		case other.Key == field.Key:
			return problem.Conflict("field_taken", "This key is already declared, as “%s”.", other.Label).On("key")
		case strings.EqualFold(other.Label, field.Label):
			return errLabelTaken(other.Name())
		}
	}
	return nil
}

func errLabelTaken(name string) error {
	return problem.Conflict("field_taken", "The field %s already has this label.", name).On("label")
}
