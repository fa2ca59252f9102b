package run

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestExpressionsMatchAsTheRegexpPackageDoes(t *testing.T) {
	file := filepath.Join(t.TempDir(), "flakes")
	piece := rapid.SampledFrom([]string{
		"a", "B", "ab", "abka", "/", "=", "k",
		".", "a+", "b?", "(a|b/)", "(ab)*", "[ab]", "(?-i:A)", "^", "$", `\.`, "a{2}",
	})
	expression := rapid.Map(rapid.SliceOfN(piece, 0, 4), func(pieces []string) string {
		return strings.Join(pieces, "") + "b"
	})
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(expression, 1, 5).Draw(t, "expressions")
		if err := os.WriteFile(file, []byte(strings.Join(texts, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		xs, err := readExpressions(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range rapid.SliceOfN(rapid.StringMatching(`([abk/=.]|abka){0,8}`), 20, 20).Draw(t, "names") {
			want := slices.ContainsFunc(texts, func(text string) bool {
				return regexp.MustCompile("(?i)" + text).MatchString(name)
			})
			if xs.match(name) != want {
				t.Fatalf("%q does not give %v", name, want)
			}
		}
	})
}
