package seal_test

import (
	"errors"
	"testing"

	"github.com/shelflife/shelflife/internal/seal"
)

// stored pins the format, which databases hold. It was made with another
// implementation of AES-GCM.
const stored = "encrypted:v1:AAECAwQFBgcICQoLKGucqtZWSCme2CJ33rNULw2OAzsd3w"

func TestOnlyTheRightKeyOpensAWholeText(t *testing.T) {
	key := seal.NewKey("right")
	fresh := key.Seal("密钥")
	if fresh == key.Seal("密钥") || !seal.IsSealed(fresh) {
		t.Errorf("sealed as %q", fresh)
	}
	for _, sealed := range []string{stored, fresh} {
		if got, err := key.Open(sealed); got != "密钥" || err != nil {
			t.Errorf("%s opens as %q, %v", sealed, got, err)
		}
	}
	for name, c := range map[string]struct {
		key    *seal.Key
		sealed string
	}{"no key": {nil, fresh}, "another key": {seal.NewKey("wrong"), fresh}, "cut short": {key, fresh[:len(fresh)-4]}, "empty": {key, ""}} {
		if got, err := c.key.Open(c.sealed); !errors.Is(err, seal.ErrWrongKey) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
