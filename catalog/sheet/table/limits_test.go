package table_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestASmallWorkbookCannotExpandWithoutBound(t *testing.T) {
	t.Parallel()
	longString := withParts(t, map[string]string{
		stringsPart: "<sst><si><t>" + strings.Repeat("x", 30_000) + "</t></si></sst>",
		sheetPart:   sheetXML(strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 2000)),
	})
	expectRefusal(t, longString, table.Options{}, "unpacks_too_large", "far more")
	expectRefusal(t, withSheetXML(t, strings.Repeat("<row><c><v>1</v></c></row>", 132_000)), table.Options{}, "unpacks_too_large", "far more")
	expectRefusal(t, withSheetXML(t, "<row "+strings.Repeat(`a="" `, 250_000)+"/>"), table.Options{}, "damaged_workbook", "longer than 1 MB")
	expectRefusal(t, withSheetXML(t, `<row><c r="XFD1"><v>1</v></c></row>`), table.Options{}, "too_many_columns", "Line 1")
	expectRows(t, withSheetXML(t, `<row><c><v>1</v></c><c r="XFD1" t="inlineStr"><is><t> </t></is></c></row>`), table.Options{}, "1: 1")
}

func TestReadingStopsWhenTheCallerLeaves(t *testing.T) {
	t.Parallel()
	const rows = 50_000
	for _, file := range []string{strings.Repeat("A,1\n", rows), withSheetXML(t, strings.Repeat("<row><c><v>1</v></c></row>", rows))} {
		ctx, leave := context.WithCancel(t.Context())
		reader, err := table.OpenContext(ctx, strings.NewReader(file), table.Options{})
		leave()
		testserver.Must(t, err)
		read := 0
		for ; err == nil; read++ {
			_, err = reader.Next()
		}
		if !errors.Is(err, context.Canceled) || read > rows/2 {
			t.Errorf("%s: %v after %d rows", reader.Format, err, read)
		}
	}
}

// BenchmarkWorstWorkbooks reads files of under 1 MB, each with one part as large
// as it may be. Its memory is all that the process has taken from the system, and
// includes making the files.
func BenchmarkWorstWorkbooks(b *testing.B) {
	const most, mostInIndex = 49 << 20, 15 << 20
	fill := func(unit string, size int) string { return strings.Repeat(unit, size/len(unit)) }
	rows := func(row string) func() map[string]string {
		return func() map[string]string { return map[string]string{sheetPart: sheetXML(fill(row, most))} }
	}
	part := func(name, start, unit, end string, size int) func() map[string]string {
		return func() map[string]string {
			return map[string]string{
				name:      start + fill(unit, size) + end,
				sheetPart: sheetXML(strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 30_000)),
			}
		}
	}
	for name, parts := range map[string]func() map[string]string{
		"blank cells":      rows("<row>" + strings.Repeat("<c/>", 16_000) + "</row>"),
		"blank in XFD":     rows(`<row><c><v>1</v></c><c r="XFD1" t="str"><v> </v></c></row>`),
		"filled far right": rows(`<row><c r="ALL1"><v>1</v></c></row>`),
		"numbers":          rows("<row>" + strings.Repeat("<c><v>1</v></c>", 1000) + "</row>"),
		"attributes":       rows("<row " + strings.Repeat(`a=""`, 200_000) + "/>"),
		"escapes":          rows(`<row><c t="str"><v>` + strings.Repeat("_x0041_", 100_000) + "</v></c></row>"),
		"one long string":  part(stringsPart, "<sst><si><t>", "x", "</t></si></sst>", 900_000),
		"many strings":     part(stringsPart, "<sst>", "<si/>", "</sst>", most-1<<20),
		"many runs":        part(stringsPart, "<sst><si>", "<t>x</t>", "</si></sst>", most-1<<20),
		"many styles":      part(stylesPart, "<s><cellXfs>", "<xf/>", "</cellXfs></s>", mostInIndex),
		"many formats":     part(stylesPart, "<s><numFmts>", `<numFmt formatCode="`+fill("0x", 254)+`"/>`, "</numFmts></s>", 550_000),
		"many sheets":      part(mainPart, "<workbook><sheets>", `<sheet id="rId1"/>`, "</sheets></workbook>", 17_000),
	} {
		b.Run(name, func(b *testing.B) {
			file := withParts(b, parts())
			if len(file) > 1<<20 {
				b.Fatalf("the file has %d bytes", len(file))
			}
			runtime.GC()
			var outcome string
			for b.Loop() {
				reader, err := table.Open(strings.NewReader(file), table.Options{})
				read := 0
				for ; err == nil; read++ {
					_, err = reader.Next()
				}
				if !errors.Is(err, io.EOF) && len(problem.All(err)) == 0 {
					b.Fatal(err)
				}
				outcome = fmt.Sprintf("%d bytes, %d calls of Next: %v", len(file), read, err)
			}
			b.Log(outcome)
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys>>20), "peak-MB")
		})
	}
}
