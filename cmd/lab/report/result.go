// Package report holds what experiments find, and writes it as JSON, as tables
// and as one HTML page.
package report

import (
	"encoding/json"
	"math"
	"slices"
	"time"
)

// Result is all that one experiment found.
type Result struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// Method says what was done, a paragraph each.
	Method  []string  `json:"method"`
	Command string    `json:"command"`
	Machine string    `json:"machine"`
	At      time.Time `json:"at"`
	Tables  []*Table  `json:"tables"`
	Charts  []*Chart  `json:"charts,omitempty"`
	Targets []Target  `json:"targets,omitempty"`
}

// DropUnmeasured removes the rows and targets of contenders that were left out.
func (r *Result) DropUnmeasured() {
	for _, t := range r.Tables {
		t.Rows = slices.DeleteFunc(t.Rows, func(row Row) bool { return len(slices.Concat(row.Figures...)) == 0 })
	}
	r.Targets = slices.DeleteFunc(r.Targets, func(t Target) bool { return len(t.Measured) == 0 })
}

// Figure is one quantity, as each run measured it.
type Figure []float64

// Median is NaN for a figure with no runs.
func (f Figure) Median() float64 {
	if len(f) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(f))
	return (sorted[(len(f)-1)/2] + sorted[len(f)/2]) / 2
}

// with adds a run, unless it had nothing to measure.
func (f Figure) with(value float64) Figure {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return f
	}
	return append(f, value)
}

// Over divides round by round, which cancels a machine's slow minutes.
func (f Figure) Over(other Figure) (ratios Figure) {
	for i := range min(len(f), len(other)) {
		ratios = ratios.with(f[i] / other[i])
	}
	return ratios
}

// MarshalJSON writes a figure with no runs as an empty list, not as null.
func (f Figure) MarshalJSON() ([]byte, error) { return json.Marshal(append([]float64{}, f...)) }

// Table has a row for each contender.
type Table struct {
	Title   string   `json:"title"`
	Note    string   `json:"note,omitempty"`
	Columns []string `json:"columns"`
	Rows    []Row    `json:"rows"`
}

// Row has a figure for each column.
type Row struct {
	Title   string   `json:"title"`
	Figures []Figure `json:"figures"`
}

// Add records a run, with NaN where a column does not apply.
func (t *Table) Add(row string, values ...float64) {
	figures := t.row(row).Figures
	for i, value := range values {
		figures[i] = figures[i].with(value)
	}
}

// Figure returns a cell, by its row's and its column's titles.
func (t *Table) Figure(row, column string) Figure {
	return t.row(row).Figures[slices.Index(t.Columns, column)]
}

// AddRatios adds a column that divides another by its figure in one row.
func (t *Table) AddRatios(title, column, baseRow string) {
	for i, row := range t.Rows {
		t.Rows[i].Figures = append(row.Figures, t.Figure(row.Title, column).Over(t.Figure(baseRow, column)))
	}
	t.Columns = append(t.Columns, title)
}

func (t *Table) row(title string) *Row {
	i := slices.IndexFunc(t.Rows, func(r Row) bool { return r.Title == title })
	if i < 0 {
		i = len(t.Rows)
		t.Rows = append(t.Rows, Row{title, make([]Figure, len(t.Columns))})
	}
	return &t.Rows[i]
}

// Chart has a line for each contender, over the same X.
type Chart struct {
	Title  string    `json:"title"`
	XTitle string    `json:"x_title"`
	X      []float64 `json:"x"`
	LogX   bool      `json:"log_x,omitempty"`
	// Shown names the lines that are drawn at first. Empty means all.
	Shown []string `json:"shown,omitempty"`
	Lines []Row    `json:"lines"`
}

// Add records a run of one line, with a value for each X.
func (c *Chart) Add(line string, values ...float64) {
	lines := Table{Columns: make([]string, len(c.X)), Rows: c.Lines}
	lines.Add(line, values...)
	c.Lines = lines.Rows
}

// Target is a ratio that Shelflife is tuned toward. A zero bound is no bound.
type Target struct {
	Title    string  `json:"title"`
	Measured Figure  `json:"measured"`
	AtLeast  float64 `json:"at_least,omitempty"`
	AtMost   float64 `json:"at_most,omitempty"`
}

// Verdict is "met" or "missed", by the median.
func (t Target) Verdict() string {
	if median := t.Measured.Median(); median >= t.AtLeast && (t.AtMost == 0 || median <= t.AtMost) {
		return "met"
	}
	return "missed"
}
