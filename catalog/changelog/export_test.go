package changelog

import "context"

// AppendDue does what RunAppender would, until nothing is left.
func (l *Log) AppendDue(ctx context.Context) error {
	for {
		if more, err := l.appendDue(ctx); err != nil || !more {
			return err
		}
	}
}
