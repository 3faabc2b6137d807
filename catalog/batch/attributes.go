package batch

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// An item may change single attributes. These become a new object here, and
// attributes_merge.go lays that over other people's edits.

func (item Item) setsKeys() bool {
	return len(item.Attributes) > 0 || item.AttributesPatch != "" || item.keyChanges != nil
}

// lookUpDeclared gives the declared fields to the items that change attributes.
// A batch of prices needs no query.
func (st *stager) lookUpDeclared(ctx context.Context, items []Item) (err error) {
	var declared catalog.DeclaredFields
	read := false
	for i := range items {
		if _, whole := items[i].Set[catalog.FieldAttributes]; !whole && !items[i].setsKeys() {
			continue
		}
		if !read {
			if declared, err = st.store.products.DeclaredFields(ctx); err != nil {
				return err
			}
			read = true
		}
		items[i].declared = declared
	}
	return nil
}

// apply is Patch.Apply, followed by the item's changes to single attributes.
func (item Item) apply(patch catalog.Patch, current catalog.Values) (catalog.Values, error) {
	next, err := patch.Apply(current)
	if !item.setsKeys() {
		return next, err
	}
	object, keysErr := item.applyKeys(current.Attributes, next.Attributes)
	if err = errors.Join(err, keysErr); err != nil || object == next.Attributes {
		return next, err
	}
	return catalog.Patch{catalog.FieldAttributes: object}.Apply(next)
}

// applyKeys changes keys of object, which is base unless the item replaces it whole.
func (item Item) applyKeys(base, object string) (string, error) {
	next, isObject := catalog.ReadAttributes(object)
	untouched := next.String()
	for _, change := range item.keyChanges {
		next.Set(change.Key, change.New)
	}
	var problems []error
	if item.AttributesPatch != "" {
		if err := next.MergePatch(item.AttributesPatch); err != nil {
			return object, err.On("attributes_patch")
		}
		problems = append(problems, item.checkPatchTypes())
	}
	before, _ := catalog.ReadAttributes(base)
	for _, key := range slices.Sorted(maps.Keys(item.Attributes)) {
		if err := item.applyText(next, key, before.Get(key)); err != nil {
			problems = append(problems, err)
		}
	}
	switch err := errors.Join(problems...); {
	case err != nil || next.String() == untouched:
		return object, err
	case !isObject:
		return object, problem.Invalid("not_an_object", "The stored attributes are not a JSON object, so one key cannot be changed. Replace them whole first.").On("attributes")
	}
	return next.String(), nil
}

// applyText sets one key to what was typed for it. base is its value before the item.
func (item Item) applyText(object *catalog.Attributes, key string, base catalog.Attribute) *problem.Error {
	field, declared := item.declared.Of(key)
	text, current := strings.TrimSpace(item.Attributes[key]), object.Get(key)
	// A form or an export repeats what it showed. That is no edit, even of a value that does not fit.
	if text == field.Text(current) || (text == field.Text(base) && (item.Base != 0 || text == "")) {
		return nil
	}
	value, err := field.Parse(text)
	switch {
	case err != nil || field.Text(value) == field.Text(current):
		return err
	case item.Base != 0 && !base.Equal(current):
		return problem.Invalid("attribute_twice", "The attributes as a whole change this to “%s”. Change it in one place only.", catalog.Excerpt(field.Text(current))).On(field.Name())
	case !declared && current != "" && !current.IsString() && json.Valid([]byte(text)):
		value = catalog.Attribute(text) // a number stays a number, and a list a list
	}
	object.Set(key, value)
	return nil
}

// checkPatchTypes holds a program to JSON's types, which a cell does not have.
func (item Item) checkPatchTypes() error {
	patch, _ := catalog.ReadAttributes(item.AttributesPatch)
	var problems []error
	for _, field := range item.declared {
		given := patch.Get(field.Key)
		if parsed, err := field.Parse(given.Text()); err == nil && parsed != "" && field.Check(given) == nil && !sameType(field, given, parsed) {
			problems = append(problems, problem.Invalid("wrong_type", "%s has the type %s, so write this as %s.", field.Label, string(field.Type), catalog.Excerpt(string(parsed))).On(field.Name()))
		}
	}
	return errors.Join(problems...)
}

func sameType(field catalog.DeclaredField, given, parsed catalog.Attribute) bool {
	return given.IsString() == parsed.IsString() && (field.Type != catalog.SwitchType || given == parsed)
}

// withSeenKeys corrects the object that the author is thought to have seen by the
// texts that they were shown. It reports whether those cover all that they change.
func (item Item) withSeenKeys(thought, current string) (seen string, complete bool) {
	if len(item.SeenAttributes) == 0 {
		return thought, false
	}
	object, isObject := catalog.ReadAttributes(thought)
	if !isObject {
		return thought, false
	}
	now, _ := catalog.ReadAttributes(current)
	seen = thought
	for key, text := range item.SeenAttributes {
		switch field, _ := item.declared.Of(key); text {
		case field.Text(object.Get(key)):
			continue
		case field.Text(now.Get(key)):
			object.Set(key, now.Get(key))
		default:
			object.Set(key, catalog.TextAttribute(text))
		}
		seen = object.String()
	}
	_, whole := item.Set[catalog.FieldAttributes]
	complete = !whole && item.AttributesPatch == ""
	for key := range item.Attributes {
		_, shown := item.SeenAttributes[key]
		complete = complete && shown
	}
	return seen, complete
}

// checkDeclared refuses a row that gives a declared field a value which does not
// fit. A value that is already stored never stands in the way of another edit,
// and the shop's own table is taken as it is.
func (st *stager) checkDeclared(row *Row, item Item) error {
	var problems []error
	if len(item.declared) > 0 && row.Fields.Has(catalog.FieldAttributes) && st.batch.Source != FromLink {
		changes, _ := catalog.DiffAttributes(row.Old.Attributes, row.New.Attributes)
		for _, change := range changes {
			field, _ := item.declared.Of(change.Key)
			if err := field.Check(change.New); err != nil {
				problems = append(problems, err)
			}
		}
	}
	return errors.Join(problems...)
}

// checkAttributes finds what is wrong with a rule's values whichever product they are for.
func (s *Store) checkAttributes(ctx context.Context, texts map[string]string) error {
	if len(texts) == 0 {
		return nil
	}
	declared, err := s.products.DeclaredFields(ctx)
	if err != nil {
		return err
	}
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		if field, ok := declared.Of(key); !ok {
			problems = append(problems, catalog.NotDeclared(key))
		} else if _, err := field.Parse(texts[key]); err != nil {
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}
