package sheetcli

import (
	"fmt"
	"io"

	"github.com/schollz/progressbar/v3"

	"github.com/shelflife/shelflife/catalog/sheet"
)

// progress is a bar for a person, and for a log a line after each batch.
type progress struct {
	bar *progressbar.ProgressBar // nil for a log
	log io.Writer
}

func newProgress(terminal Terminal, size int64) progress {
	if !terminal.Attended {
		return progress{log: terminal.Err}
	}
	return progress{bar: progressbar.NewOptions64(size,
		progressbar.OptionSetWriter(terminal.Err),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionSetWidth(30),
	)}
}

func (p progress) show(loaded sheet.Loaded) {
	done := fmt.Sprintf("%d rows done", loaded.Rows())
	if p.bar == nil {
		fmt.Fprintln(p.log, done)
		return
	}
	p.bar.Describe(done)
	_ = p.bar.Set64(loaded.Bytes) // a bar that cannot be drawn is no reason to stop
}

func (p progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
