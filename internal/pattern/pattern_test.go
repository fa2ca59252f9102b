package pattern

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMatchesLikeItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, name := rapid.StringMatching(`[ab*/]{0,6}[ab*]`).Draw(t, "pattern"), rapid.StringMatching(`[ab/]{1,8}`).Draw(t, "name")
		want := regexp.MustCompile("^" + strings.ReplaceAll(text, "*", ".*") + "(/.*)?$").MatchString(name)
		if got := Parse(text).Matches(name); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestGroup(t *testing.T) {
	for name, want := range map[string]string{"a/b/c/d": "a/b", "a/b": "a/b", "a": "a"} {
		if got := Group(name); got != want {
			t.Errorf("Group(%q) = %q, want %q", name, got, want)
		}
	}
}
