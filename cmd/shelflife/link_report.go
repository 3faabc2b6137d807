package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/link"
)

func printExamination(w io.Writer, e link.Examination) {
	fmt.Fprintf(w, "The table owns: %s\n", e.Owned)
	if e.EditedHere != 0 {
		fmt.Fprintf(w, "Edited here: %s\n", e.EditedHere)
	}
	if e.WrittenBack != 0 {
		fmt.Fprintf(w, "Written back: %s. The server accepts the UPDATE and its privileges; it was not run.\n", e.WrittenBack)
	} else {
		fmt.Fprintln(w, "There is no write, so nothing is written back.")
	}
	if !e.Polls {
		fmt.Fprintln(w, "There is no changed_at, so every round compares every row.")
	}
	if e.Reads.Has(catalog.FieldAttributes) {
		fmt.Fprintln(w, "Attributes are public: anyone can read them from the customers' API.")
	}
	for _, warning := range e.Warnings {
		fmt.Fprintf(w, "Warning: %s\n  Fix: %s\n", warning.Text, warning.Fix)
	}
}

// A linkReport counts what a dry run finds, and keeps the first examples.
type linkReport struct {
	examples                                                      uint
	read, created, changed, missing, refused, held, outside, same section
}

type section struct {
	count int
	lines []string
}

func (r *linkReport) note(s *section, describe func() string) {
	if s.count++; uint(len(s.lines)) < r.examples {
		s.lines = append(s.lines, describe())
	}
}

func (r *linkReport) add(f link.Finding) {
	name := strings.TrimSpace(fmt.Sprintf("id %d %s", f.ID, f.Product.SKU))
	if f.Read != nil {
		r.note(&r.read, func() string { return name + ": " + describePatch(f.Read, nil) })
	}
	switch {
	case len(f.Change) > 0 && f.Product.ID == 0:
		r.created.count++
	case len(f.Change) > 0:
		r.note(&r.changed, func() string { return name + ": " + describePatch(f.Change, &f.Product.Values) })
	case f.Missing:
		r.note(&r.missing, func() string { return name })
	case len(f.Notes) == 0:
		r.same.count++
	}
	for _, n := range f.Notes {
		switch n.Kind {
		case link.Outside:
			r.note(&r.outside, func() string { return name + ": " + describePatch(n.Theirs, &f.Product.Values) })
		case link.Absent:
			r.note(&r.held, func() string { return name + ": it is active here, and not in the table" })
		case link.Suspect:
			r.note(&r.held, func() string { return name + ": " + n.Problem.Error() })
		default:
			r.note(&r.refused, func() string { return name + ": " + n.Problem.Error() })
		}
	}
}

// describePatch lists new values, each after the old one if there is one.
func describePatch(patch catalog.Patch, old *catalog.Values) string {
	var parts []string
	for field := range patch.Fields().Each() {
		part := field.String() + " "
		if old != nil {
			part += quote(old.Text(field), field) + " → "
		}
		parts = append(parts, part+quote(patch[field], field))
	}
	return strings.Join(parts, ", ")
}

// quote shows attributes whole, since they will be public.
func quote(text string, field catalog.Fields) string {
	if field.Is(catalog.Object) && json.Valid([]byte(text)) {
		return text
	}
	return strconv.Quote(catalog.Excerpt(text))
}

func (r *linkReport) print(w io.Writer) {
	fmt.Fprintln(w, "\nThe first rows are read as:")
	for _, line := range r.read.lines {
		fmt.Fprintln(w, " ", line)
	}
	fmt.Fprintln(w)
	for _, part := range []struct {
		label string
		section
	}{
		{"To create", r.created}, {"To change", r.changed}, {"To withdraw, since their rows are gone", r.missing}, {"Unchanged", r.same},
		{"Refused", r.refused}, {"To wait in a draft", r.held}, {"Edited here, and different in the table", r.outside},
	} {
		fmt.Fprintf(w, "%s: %d\n", part.label, part.count)
		for _, line := range part.lines {
			fmt.Fprintln(w, " ", line)
		}
	}
	fmt.Fprintln(w, "\nNothing was changed.")
}
