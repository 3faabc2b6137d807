package doctor

import (
	"context"
	"fmt"

	"github.com/shelflife/shelflife/catalog/link"
)

func (c *checker) checkLink(ctx context.Context) {
	if c.LinkFile == "" {
		return
	}
	c.subject = "Link"
	l, err := link.Open(c.LinkFile)
	if err != nil {
		c.fail(err.Error(), "Mend the file.")
		return
	}
	defer l.Close()
	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
	defer cancel()
	found, err := l.Examine(ctx)
	if err != nil {
		c.fail(err.Error(), "Check that key of the file, and the account's privileges.")
		return
	}
	c.pass(fmt.Sprintf("The server accepts the query. The table owns: %s.", found.Owned))
	if found.WrittenBack != 0 {
		c.pass(fmt.Sprintf("The server accepts the UPDATE, which was not run. It writes: %s.", found.WrittenBack))
	}
	for _, warning := range found.Warnings {
		c.warn(warning.Text, warning.Fix)
	}
}
