package i18n

import (
	"embed"
	"encoding/json"
	"io/fs"
	"sync"
)

// Code names a Text that is stored, and stays the same when the text is
// reworded. The files in codes/ give each its present wording. A code is never
// removed, and its text keeps the same arguments.
type Code string

// Code returns the code of the phrase's text, or "" if it has none.
func (p Phrase) Code() Code { return codes().byText[p.Text] }

// storedPhrase has the text as well as the code, for an instance of another
// release that does not know the code.
type storedPhrase struct {
	Code Code     `json:"code,omitempty"`
	Text Text     `json:"text"`
	Args []string `json:"args,omitempty"`
}

// MarshalJSON adds the phrase's code.
func (p Phrase) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedPhrase{Code: p.Code(), Text: p.Text, Args: p.Args})
}

// UnmarshalJSON gives a stored phrase its present wording, which is the one
// that has translations.
func (p *Phrase) UnmarshalJSON(data []byte) error {
	var stored storedPhrase
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	*p = codes().resolve(stored)
	return nil
}

type codeTable struct {
	texts  map[Code]Text
	byText map[Text]Code
	// uncoded holds the wordings that were stored before there were codes.
	uncoded map[Text]Code
}

func (t codeTable) resolve(stored storedPhrase) Phrase {
	if stored.Code == "" {
		stored.Code = t.uncoded[stored.Text]
	}
	if text, known := t.texts[stored.Code]; known {
		stored.Text = text
	}
	return Phrase{Text: stored.Text, Args: stored.Args}
}

// CodeFiles holds codes/*.toml and uncoded.toml.
//
//go:embed codes/*.toml uncoded.toml
var CodeFiles embed.FS

var codes = sync.OnceValue(func() codeTable {
	table, err := loadCodes(CodeFiles)
	if err != nil {
		panic(err) // the files are compiled in, and tested
	}
	return table
})

func loadCodes(files fs.FS) (codeTable, error) {
	texts, err := readTOML(files, "codes/*.toml")
	if err != nil {
		return codeTable{}, err
	}
	uncoded, err := readTOML(files, "uncoded.toml")
	if err != nil {
		return codeTable{}, err
	}
	table := codeTable{texts: map[Code]Text{}, byText: map[Text]Code{}, uncoded: map[Text]Code{}}
	for code, text := range texts {
		table.texts[Code(code)], table.byText[Text(text)] = Text(text), Code(code)
	}
	for code, text := range uncoded {
		table.uncoded[Text(text)] = Code(code)
	}
	return table, nil
}
