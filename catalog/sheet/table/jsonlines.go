package table

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/shelflife/shelflife/internal/problem"
)

// jsonLines reads an object a line. Each key gets a column when it is first met.
type jsonLines struct {
	lines         *bufio.Scanner
	encodingCheck encodingCheck
	line          int
	names         []string
	columns       map[string]int
}

func newJSONLines(text io.Reader, check encodingCheck) *jsonLines {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, MaxRowBytes)
	return &jsonLines{lines: lines, encodingCheck: check, columns: map[string]int{}}
}

// Keys returns the names of a JSON Lines file's columns. The list grows as rows
// bring new keys; a key never moves.
func (r *Reader) Keys() []string {
	if r.keys == nil {
		return nil
	}
	return r.keys.names
}

func (j *jsonLines) next() (Row, error) {
	j.line++
	if !j.lines.Scan() {
		if err := j.lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			return Row{}, errRowTooLong(j.line)
		} else if err != nil {
			return Row{}, err
		}
		return Row{}, io.EOF
	}
	row, raw := Row{Line: j.line}, bytes.TrimFunc(j.lines.Bytes(), isPadding)
	if len(raw) == 0 {
		return row, nil
	}
	if err := j.encodingCheck.check(raw, j.line); err != nil {
		return Row{}, err
	}
	var object map[string]jsonCell
	if err := json.Unmarshal(bytes.TrimSuffix(raw, []byte(",")), &object); err != nil {
		row.Problem = problem.Invalid("bad_json", "Line %s is not one whole JSON object.", strconv.Itoa(j.line))
		return row, nil //nolint:nilerr // Only this row is lost.
	}
	if !j.knowsAll(object) {
		j.learn(object)
	}
	if len(j.names) > MaxColumns {
		return Row{}, errTooWide(j.line)
	}
	row.Cells, row.Kinds = make([]string, len(j.names)), make([]Kind, len(j.names))
	for key, cell := range object {
		row.set(j.columns[key], cell.text, cell.kind)
	}
	return row, nil
}

func (j *jsonLines) knowsAll(object map[string]jsonCell) bool {
	for key := range object {
		if _, known := j.columns[key]; !known {
			return false
		}
	}
	return true
}

// learn adds keys in sorted order, so that a file gets the same columns each time.
func (j *jsonLines) learn(object map[string]jsonCell) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if _, known := j.columns[key]; !known {
			j.columns[key] = len(j.names)
			j.names = append(j.names, key)
		}
	}
}

// jsonCell is a string's text, nothing for null, and any other value as it was
// written, so that a number never passes through a float.
type jsonCell struct {
	text string
	kind Kind
}

func (c *jsonCell) UnmarshalJSON(value []byte) error {
	if value[0] == '"' || value[0] == 'n' {
		return json.Unmarshal(value, &c.text)
	}
	if c.text = string(value); value[0] == '-' || (value[0] >= '0' && value[0] <= '9') {
		c.kind = Number
	}
	return nil
}
