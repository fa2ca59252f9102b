package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// shipped is what `make dist` puts into an archive, less the Go files.
var shipped = []string{"README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs", "baselines"}

var (
	link        = regexp.MustCompile(`\]\(([^)#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func anchors(text string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

// deadLinks lists a page's links that lead nowhere in an archive.
func deadLinks(page, text string) (dead []string) {
	for _, match := range link.FindAllStringSubmatch(text, -1) {
		path, anchor := match[1], match[2]
		if strings.Contains(path, "://") {
			continue
		}
		target := filepath.Join(filepath.Dir(page), path)
		if path == "" {
			target = page
		}
		top, _, _ := strings.Cut(target, "/")
		_, err := os.Stat(target)
		content, _ := os.ReadFile(target) // a folder has no anchors
		isShipped := err == nil && slices.Contains(shipped, top) && filepath.Ext(target) != ".go"
		if !isShipped || anchor != "" && !slices.Contains(anchors(string(content)), anchor) {
			dead = append(dead, match[0])
		}
	}
	return dead
}

func TestNoLinkIsDeadInAnArchive(t *testing.T) {
	t.Chdir("..")
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range append(pages, "README.md", "CHANGELOG.md", "CONTRIBUTING.md") {
		text, err := os.ReadFile(page)
		if dead := deadLinks(page, string(text)); err != nil || dead != nil {
			t.Errorf("%s: %v %v", page, dead, err)
		}
	}
	if dead := deadLinks("README.md", "[a](go.mod) [b](docs/none.md) [c](docs/cli.md#none) [d](#limits)"); len(dead) != 3 {
		t.Errorf("of three dead links, these were found: %v", dead)
	}
}
