package cachesvc

import (
	"regexp"
	"testing"
)

// Some proxies refuse a script unless each command's key is written KEYS[n].
func TestScriptsWriteOutTheirKeys(t *testing.T) {
	commands, plain := regexp.MustCompile(`redis\.p?call\([^)]*\)`), regexp.MustCompile(`^redis\.p?call\('[A-Z]+', KEYS\[[12]\][,)]`)
	for _, script := range []script{acquireScript, storeScript, lookScript} {
		found := commands.FindAllString(script.one.source, -1)
		if len(found) == 0 {
			t.Errorf("no command in %s", script.one.source)
		}
		for _, command := range found {
			if !plain.MatchString(command) {
				t.Errorf("a script has %s", command)
			}
		}
	}
}
