package sheetcli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/shelflife/shelflife/catalog/sheet/table"
)

func formatOf(path string) table.Format {
	if strings.EqualFold(filepath.Ext(path), ".xlsx") {
		return table.XLSX
	}
	return table.CSV
}

// sizeOf returns -1 for a pipe or a device.
func sizeOf(file *os.File) int64 {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return -1
}

func isSameFile(file *os.File, path string) bool {
	opened, err := file.Stat()
	named, namedErr := os.Stat(path)
	return err == nil && namedErr == nil && os.SameFile(opened, named)
}

// writeFile puts a file in place only once it is whole, so that a failure
// neither leaves half an export nor loses the last good one.
func writeFile(path string, write func(io.Writer) error) error {
	partial := path + ".partial"
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		partial = path // a pipe or a device must not be replaced
	}
	file, err := os.Create(partial) //nolint:gosec // the user's own path
	if err != nil {
		return err
	}
	err = errors.Join(write(file), file.Close())
	switch {
	case partial == path:
		return err
	case err != nil:
		return errors.Join(err, os.Remove(partial))
	default:
		return os.Rename(partial, path)
	}
}
