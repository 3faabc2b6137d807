package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// The files of a report.
const (
	JSONFile     = "results.json"
	MarkdownFile = "tables.md"
	HTMLFile     = "report.html"
)

// Report is the latest result of each experiment that has been run.
type Report struct {
	Results []Result `json:"results"`
}

// Open reads the report in dir, which is empty if there is none yet.
func Open(dir string) (*Report, error) {
	path := filepath.Join(dir, JSONFile)
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &Report{}, nil
	} else if err != nil {
		return nil, err
	}
	var r Report
	if err := json.Unmarshal(saved, &r); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &r, nil
}

// Put replaces an experiment's result, and keeps all in the order of names.
func (r *Report) Put(result Result, names []string) {
	r.Results = append(slices.DeleteFunc(r.Results, func(old Result) bool { return old.Name == result.Name }), result)
	slices.SortFunc(r.Results, func(a, b Result) int { return slices.Index(names, a.Name) - slices.Index(names, b.Name) })
}

// Save writes the report's files into dir.
func (r *Report) Save(dir string) error {
	var markdown, html bytes.Buffer
	for _, result := range r.Results {
		result.writeMarkdown(&markdown)
	}
	encoded, err := json.Marshal(r)
	if err = errors.Join(err, r.writeHTML(&html), os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, JSONFile), encoded, 0o644),
		os.WriteFile(filepath.Join(dir, MarkdownFile), markdown.Bytes(), 0o644),
		os.WriteFile(filepath.Join(dir, HTMLFile), html.Bytes(), 0o644),
	)
}
