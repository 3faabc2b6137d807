// Package i18n holds the words that Shelflife says to people. The English
// text is the key, so code reads as the screen does.
package i18n

import (
	"fmt"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// Text is an English sentence or label, with fmt verbs for what varies.
//
// Only constants convert to it unasked. That keeps users' text out of format
// strings, and lets a test find every Text and demand its translation.
type Text string

// Phrase is a Text with its arguments, kept apart so that it can be stored and
// later shown in each reader's language. Its verbs are all %s. The text of one
// that is stored needs a Code.
type Phrase struct {
	Text Text
	Args []string
}

// Say makes a Phrase.
func Say(text Text, args ...string) Phrase {
	return Phrase{Text: text, Args: args}
}

// String returns the phrase in English.
func (p Phrase) String() string {
	return fmt.Sprintf(string(p.Text), p.operands()...)
}

func (p Phrase) operands() []any {
	operands := make([]any, len(p.Args))
	for i, arg := range p.Args {
		operands[i] = operand(arg)
	}
	return operands
}

// An operand lets the text "1" choose a singular, as the number does.
type operand string

func (o operand) PluralForm(language.Tag, int) (plural.Form, int) {
	if o == "1" {
		return plural.One, 1
	}
	return plural.Other, 0
}
