package report

import (
	"embed"
	"encoding/json"
	"errors"
	"html/template"
	"io"
	"strings"

	"github.com/shelflife/shelflife/views/static"
)

//go:embed page.html page.css page.js
var page embed.FS

// writeHTML puts everything in one file, the console's chart library included.
func (r *Report) writeHTML(w io.Writer) error {
	var failed error
	read := func(files embed.FS, name string) string {
		content, err := files.ReadFile(name)
		failed = errors.Join(failed, err)
		return string(content) + "\n"
	}
	data := struct {
		*Report
		Targets []Target
		Style   template.CSS
		Script  template.JS
	}{
		Report: r,
		Style:  template.CSS(read(static.Files, "vendor/uplot.min.css") + read(page, "page.css")),
		Script: template.JS("/*\n" + read(static.Files, "vendor/uplot.LICENSE") + "*/\n" + read(static.Files, "vendor/uplot.min.js") + read(page, "page.js")),
	}
	for _, result := range r.Results {
		data.Targets = append(data.Targets, result.Targets...)
	}
	layout, err := template.New("page.html").Funcs(template.FuncMap{"json": toJSON, "hasPrefix": strings.HasPrefix}).ParseFS(page, "page.html")
	if err = errors.Join(err, failed); err != nil {
		return err
	}
	return layout.Execute(w, data)
}

func toJSON(charts []*Chart) (string, error) {
	encoded, err := json.Marshal(charts)
	return string(encoded), err
}

// Bar is a figure's length, in percent of the largest in its column.
func (t *Table) Bar(column int, f Figure) int {
	largest := 0.0
	for _, row := range t.Rows {
		if median := row.Figures[column].Median(); median > largest {
			largest = median
		}
	}
	if len(f) == 0 || largest == 0 {
		return 0
	}
	return int(100 * f.Median() / largest)
}
