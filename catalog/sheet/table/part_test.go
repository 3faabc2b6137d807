package table

import (
	"strings"
	"testing"

	"github.com/shelflife/shelflife/internal/problem"
)

func TestTagsAndAttributesCountTowardsTheLimit(t *testing.T) {
	t.Parallel()
	for allowed, refused := range map[int64]bool{6: true, 8: false} {
		p := newPart(t.Context(), "sheet.xml", strings.NewReader(`<row><c a="" b=""/></row>`), &allowed)
		for p.token() != nil {
			continue
		}
		if err := p.failure(); problem.HasCode(err, "unpacks_too_large") != refused {
			t.Errorf("got %v, with %d tokens left", err, allowed)
		}
	}
}
