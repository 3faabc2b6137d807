package changelog

import (
	"context"
	"fmt"

	"github.com/shelflife/shelflife/internal/problem"
)

// CodeUnknownCursor is the code of the error for a cursor from which the log
// cannot go on without a gap.
const CodeUnknownCursor = "cursor_unknown"

// Cursor is a reader's place in the log. The zero Cursor is the start.
type Cursor struct {
	// done is the position of the last entry that has been read to its end.
	done int64
	// key is that of the last product read of the next entry, or zero.
	key int64
	// seen was the head of the log when the reader last got products. It is often
	// past done, because products are read as they are now. If a restore takes it
	// away, the reader may hold values that are lost.
	seen anchor
}

// An anchor identifies an entry, and so the whole log up to it.
type anchor struct{ Position, Nonce int64 }

func (a anchor) end() Cursor { return Cursor{done: a.Position, seen: a} }

const cursorFormat = "%x-%x-%x-%x"

// String returns the cursor in at most 67 characters that need no escaping.
func (c Cursor) String() string {
	return fmt.Sprintf(cursorFormat, c.done, c.key, c.seen.Position, c.seen.Nonce)
}

// ParseCursor reads what String wrote.
func ParseCursor(text string) (Cursor, error) {
	var c Cursor
	_, err := fmt.Sscanf(text, cursorFormat, &c.done, &c.key, &c.seen.Position, &c.seen.Nonce)
	withinSeen := c.done < c.seen.Position || c == c.seen.end()
	if err != nil || c.String() != text || c.done < 0 || c.key < 0 || !withinSeen {
		return Cursor{}, problem.Malformed("bad_cursor", "This is not a cursor of the change log. Pass one exactly as it was given.").On("after")
	}
	return c, nil
}

// Head returns the cursor after all that has been logged.
func (l *Log) Head(ctx context.Context) (Cursor, error) {
	head, err := l.head(ctx, anchor{})
	return head.end(), err
}

// head returns the last entry, and checks in the same snapshot that seen is still in the log.
func (l *Log) head(ctx context.Context, seen anchor) (anchor, error) {
	var found []anchor
	err := l.db.WithContext(ctx).Raw(`SELECT position, nonce FROM shelflife_changes WHERE position = ?
		UNION ALL SELECT * FROM (SELECT position, nonce FROM shelflife_changes ORDER BY position DESC LIMIT 1) AS head`,
		seen.Position).Scan(&found).Error
	if err != nil {
		return anchor{}, err
	}
	var head anchor
	known := seen == anchor{}
	for _, a := range found {
		known = known || a == seen
		if a.Position > head.Position {
			head = a
		}
	}
	if !known {
		return anchor{}, l.unknownCursor(ctx)
	}
	return head, nil
}

// unknownCursor blames the cursor only if the server is no replica, which may just be behind.
func (l *Log) unknownCursor(ctx context.Context) error {
	if err := l.db.CheckPrimary(ctx); err != nil {
		return err
	}
	return problem.Conflict(CodeUnknownCursor,
		"The change log cannot go on from this cursor: the database has been restored, or is another one. Take a new cursor, and then read all products again.").On("after")
}
