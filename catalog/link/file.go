package link

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/shelflife/shelflife/catalog"
)

// A file is a link file that has been checked, as far as that needs no server.
type file struct {
	Database     string   `toml:"database"`
	DatabaseFile string   `toml:"database_file"`
	TimeZone     string   `toml:"time_zone"`
	Read         string   `toml:"read"`
	Write        string   `toml:"write"`
	EditedHere   []string `toml:"edited_here"`
	// Every is the time between polls or, with no changed_at, between comparisons.
	Every time.Duration `toml:"every"`
	// Overlap is how late a change may commit and still be found by a poll.
	Overlap time.Duration `toml:"overlap"`
	// CompareEvery is the rest between comparisons. Zero fits it to the table's size.
	CompareEvery time.Duration `toml:"compare_every"`
	// Pace is the most rows that a comparison reads in a second.
	Pace int `toml:"pace"`

	edited catalog.Fields
	update statement
}

const (
	shortestEvery = 50 * time.Millisecond
	slowestPace   = 100
)

func readFile(path string) (file, error) {
	f := file{Every: 2 * time.Second, Overlap: 15 * time.Second, Pace: 50_000}
	meta, err := toml.DecodeFile(path, &f)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok && syntax.LastKey == "database" {
		return f, fmt.Errorf("line %d: database: put the URL in quotes", syntax.Position.Line) // the parser may quote the password
	} else if err != nil {
		return f, err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return f, fmt.Errorf("there is no key named %q", unknown[0].String())
	}
	return f, errors.Join(f.findDatabase(filepath.Dir(path)), f.checkNumbers(), f.parseStatements())
}

var timeZoneName = regexp.MustCompile(`^[\w/:+-]*$`)

func (f *file) findDatabase(dir string) error {
	switch {
	case (f.Database == "") == (f.DatabaseFile == ""):
		return errors.New("give either database or database_file")
	case !timeZoneName.MatchString(f.TimeZone):
		return fmt.Errorf(`time_zone: %q is neither an offset such as "+08:00" nor a zone's name`, f.TimeZone)
	case f.Database != "":
		return nil
	case !filepath.IsAbs(f.DatabaseFile):
		f.DatabaseFile = filepath.Join(dir, f.DatabaseFile)
	}
	content, err := os.ReadFile(f.DatabaseFile)
	if err != nil {
		return fmt.Errorf("database_file: %w", err)
	}
	f.Database = strings.TrimSpace(string(content))
	return nil
}

func (f *file) checkNumbers() error {
	switch {
	case f.Every < shortestEvery || f.Every > time.Hour:
		return fmt.Errorf(`every: give a time from %s to 1h, in quotes, such as "2s"`, shortestEvery)
	case f.Overlap < time.Second || f.Overlap > 24*time.Hour:
		return errors.New(`overlap: give a time from 1s to 24h, in quotes, such as "15s"`)
	case f.CompareEvery != 0 && f.CompareEvery < f.Every:
		return errors.New(`compare_every: give a time no shorter than every, in quotes, such as "10m"`)
	case f.Pace < slowestPace:
		return fmt.Errorf("pace: give at least %d rows a second", slowestPace)
	}
	return nil
}

func (f *file) parseStatements() (err error) {
	for _, name := range f.EditedHere {
		field, ok := catalog.FieldNamed(name)
		if !ok {
			return fmt.Errorf("edited_here: %q is not one of a product's fields: %s", name, catalog.EveryField())
		}
		f.edited |= field
	}
	if f.Read = strings.Trim(f.Read, "; \t\r\n"); f.Read == "" {
		return errors.New("read: give a SELECT")
	}
	if strings.TrimSpace(f.Write) == "" {
		return nil
	}
	if f.update, err = parseStatement(f.Write, f.edited); err != nil {
		return fmt.Errorf("write: %w", err)
	}
	return nil
}

// definition tells one pair of statements from another.
func (f *file) definition() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %d", f.Read, f.Write, f.edited)))
}
