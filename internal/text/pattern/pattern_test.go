package pattern

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMatchesLikeItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[ab*/]{0,6}[ab*]`).Draw(t, "pattern")
		name := rapid.StringMatching(`[ab/]{1,8}`).Draw(t, "name")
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

func TestAnIndexYieldsEveryMatchingPattern(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var patterns [][]string
		for _, text := range rapid.SliceOf(rapid.StringMatching(`(a|b/|abab|/ba/a|\*){1,4}`)).Draw(t, "patterns") {
			patterns = append(patterns, Parse(text))
		}
		name := rapid.StringMatching(`(a|b/|abab|/ba/a){0,5}`).Draw(t, "name")
		candidates := slices.Collect(NewIndex(patterns).Candidates(name))
		for i, p := range patterns {
			if Pattern(p).Matches(name) && !slices.Contains(candidates, i) {
				t.Fatalf("%v is lost", p)
			}
		}
	})
}
