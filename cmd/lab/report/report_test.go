package report

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestRatiosCompareTheSameRound(t *testing.T) {
	table := &Table{Columns: []string{"speed", "unmeasured"}}
	for _, speeds := range [][2]float64{{1000, 500}, {30_004, 27_000}, {2000, 1200}} {
		table.Add("base", speeds[0], math.NaN())
		table.Add("other", speeds[1], math.NaN())
	}
	table.AddRatios("ratio", "speed", "base")
	for want, got := range map[string]Figure{
		"2,000 (1,000–30,000)": table.Figure("base", "speed"),
		"0.6 (0.5–0.9)":        table.Figure("other", "ratio"),
		"–":                    table.Figure("other", "unmeasured"),
	} {
		if got.String() != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestATargetWithNoMeasurementIsMissed(t *testing.T) {
	for want, targets := range map[string][]Target{
		"met":    {{Measured: Figure{0, 2, 3}, AtLeast: 2}, {Measured: Figure{1}, AtLeast: .9, AtMost: 1.1}},
		"missed": {{AtMost: 1}, {Measured: Figure{1.2}, AtLeast: .9, AtMost: 1.1}, {Measured: Figure{1, 1, 9}, AtLeast: 2}},
	} {
		for _, target := range targets {
			if target.Verdict() != want {
				t.Errorf("%+v is not %s", target, want)
			}
		}
	}
}

func TestAReportIsAssembledFromSeparateRuns(t *testing.T) {
	dir := t.TempDir()
	for _, result := range []Result{{Name: "b", Title: "Stale"}, {Name: "a", Title: "First"}, {Name: "b", Title: "Second <b>"}} {
		r, err := Open(dir)
		if err != nil {
			t.Fatal(err)
		}
		r.Put(result, []string{"a", "b"})
		if err := r.Save(dir); err != nil {
			t.Fatal(err)
		}
	}
	html, err := os.ReadFile(filepath.Join(dir, HTMLFile))
	if err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`(?s)<h2>First</h2>.*<h2>Second &lt;b&gt;</h2>`).Match(html) || strings.Contains(string(html), "Stale") {
		t.Error("the page does not have the latest results, in order")
	}
	if outside := regexp.MustCompile(`<(link|img)|<script[^>]+src|url\(`).Find(html); outside != nil {
		t.Errorf("the page needs another file: %s", outside)
	}
}
