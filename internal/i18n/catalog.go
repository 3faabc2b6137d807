package i18n

import (
	"fmt"
	"io/fs"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"
)

// Lang is a language that Shelflife speaks.
type Lang string

// The languages, named as their folders of translations are.
const (
	English Lang = "en"
	Chinese Lang = "zh"
)

// Match returns the language that best suits a list of preferences, strongest
// first. Each is a language tag or an Accept-Language header.
func Match(preferences ...string) Lang {
	langs := []Lang{English, Chinese}
	matcher := language.NewMatcher([]language.Tag{English.Tag(), Chinese.Tag()})
	_, best := language.MatchStrings(matcher, preferences...)
	return langs[best]
}

// Tag returns the language's BCP 47 tag.
func (l Lang) Tag() language.Tag {
	if l == Chinese {
		return language.SimplifiedChinese
	}
	return language.English
}

// Catalog holds every translation. Its zero value speaks English alone.
type Catalog struct {
	messages catalog.Catalog
}

// Load reads zh/*.toml, which map each Text to Chinese, and en/*.toml, which
// map a Text to the form it takes when its first argument is 1.
func Load(files fs.FS) (*Catalog, error) {
	messages := catalog.NewBuilder()
	forms := map[Lang]func(text, translation string) catalog.Message{
		Chinese: func(_, translation string) catalog.Message { return catalog.String(translation) },
		English: func(text, singular string) catalog.Message {
			return plural.Selectf(1, "%d", plural.One, singular, plural.Other, text)
		},
	}
	for lang, form := range forms {
		entries, err := Entries(files, lang)
		if err != nil {
			return nil, err
		}
		for text, translation := range entries {
			if err := messages.Set(lang.Tag(), text, form(text, translation)); err != nil {
				return nil, fmt.Errorf("translation of %q: %w", text, err)
			}
		}
	}
	return &Catalog{messages: messages}, nil
}

// Entries returns all that the files of one language hold.
func Entries(files fs.FS, lang Lang) (map[string]string, error) {
	return readTOML(files, string(lang)+"/*.toml")
}

// readTOML merges the keys of the files that match pattern.
func readTOML(files fs.FS, pattern string) (map[string]string, error) {
	names, err := fs.Glob(files, pattern)
	if err != nil {
		return nil, err
	}
	entries := map[string]string{}
	for _, name := range names {
		if _, err := toml.DecodeFS(files, name, &entries); err != nil {
			return nil, fmt.Errorf("read %s: %w", name, err)
		}
	}
	return entries, nil
}

// Printer returns a Printer for lang.
func (c *Catalog) Printer(lang Lang) Printer {
	var options []message.Option
	if c.messages != nil {
		options = append(options, message.Catalog(c.messages))
	}
	return Printer{Lang: lang, printer: message.NewPrinter(lang.Tag(), options...)}
}

// Printer translates into one language. It is safe for concurrent use.
type Printer struct {
	Lang    Lang
	printer *message.Printer
}

// Sprintf translates text and fills it in. %d groups digits (10,000), so pass
// an id or a year as a string.
func (p Printer) Sprintf(text Text, args ...any) string {
	return p.printer.Sprintf(string(text), args...)
}

// Say translates a Phrase.
func (p Printer) Say(phrase Phrase) string {
	return p.Sprintf(phrase.Text, phrase.operands()...)
}
