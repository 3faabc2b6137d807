package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// number keeps three significant digits, or four for a percentage near 100.
func number(value float64) string {
	if math.IsNaN(value) {
		return "–"
	}
	format := "%.3g"
	if 99 < value && value < 100 {
		format = "%.4g"
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf(format, value), 64) // it has just been a number
	return humanize.Commaf(rounded)
}

// Text is the median, written for people.
func (f Figure) Text() string { return number(f.Median()) }

// Spread is the range of the runs, or empty if they agree.
func (f Figure) Spread() string {
	if len(f) == 0 || number(slices.Min(f)) == number(slices.Max(f)) {
		return ""
	}
	return number(slices.Min(f)) + "–" + number(slices.Max(f))
}

func (f Figure) String() string {
	if f.Spread() == "" {
		return f.Text()
	}
	return f.Text() + " (" + f.Spread() + ")"
}

// Bounds is the target, written for people.
func (t Target) Bounds() string {
	switch {
	case t.AtMost == 0:
		return "at least " + number(t.AtLeast)
	case t.AtLeast == 0:
		return "at most " + number(t.AtMost)
	}
	return number(t.AtLeast) + " to " + number(t.AtMost)
}

// grids lays out the result's tables, and its targets as one more.
func (r Result) grids(cell func(Figure) string) (titles []string, grids []table.Writer) {
	for _, t := range r.Tables {
		grid, header := table.NewWriter(), table.Row{""}
		for _, column := range t.Columns {
			header = append(header, column)
		}
		grid.AppendHeader(header)
		for _, row := range t.Rows {
			cells := table.Row{row.Title}
			for _, figure := range row.Figures {
				cells = append(cells, cell(figure))
			}
			grid.AppendRow(cells)
		}
		titles, grids = append(titles, t.Title), append(grids, grid)
	}
	if len(r.Targets) > 0 {
		grid := table.NewWriter()
		grid.AppendHeader(table.Row{"Ratio", "Measured", "Target", ""})
		for _, t := range r.Targets {
			grid.AppendRow(table.Row{t.Title, t.Measured.String(), t.Bounds(), t.Verdict()})
		}
		titles, grids = append(titles, "Targets"), append(grids, grid)
	}
	return titles, grids
}

// Print writes the medians, for a terminal.
func (r Result) Print(w io.Writer) {
	titles, grids := r.grids(Figure.Text)
	for i, grid := range grids {
		grid.SetStyle(table.StyleLight)
		grid.Style().Format.Header = text.FormatDefault
		var columns []table.ColumnConfig
		if i < len(r.Tables) {
			for n := range r.Tables[i].Columns {
				columns = append(columns, table.ColumnConfig{Number: n + 2, Align: text.AlignRight, WidthMax: 12, WidthMaxEnforcer: text.WrapSoft})
			}
		}
		grid.SetColumnConfigs(columns)
		fmt.Fprintf(w, "\n%s: %s\n%s\n", r.Title, titles[i], grid.Render())
	}
}

func (r Result) writeMarkdown(w io.Writer) {
	fmt.Fprintf(w, "## %s\n\n`%s` on %s. Medians, with the range of the runs.\n\n", r.Title, r.Command, r.Machine)
	titles, grids := r.grids(Figure.String)
	for i, grid := range grids {
		fmt.Fprintf(w, "### %s\n\n%s\n\n", titles[i], grid.RenderMarkdown())
	}
}
