package docs

import (
	"os"
	"os/exec"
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
	dead := deadLinks("README.md", "[a](go.mod) [b](docs/none.md) [c](docs/cli.md#none) [d](#limits)")
	if len(dead) != 3 {
		t.Errorf("of three dead links, these were found: %v", dead)
	}
}

func TestTheIndexLinksToEveryPage(t *testing.T) {
	index, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	pages, _ := filepath.Glob("*.md")
	for _, page := range pages {
		if page != "README.md" && !strings.Contains(string(index), "]("+page+")") {
			t.Errorf("docs/README.md has no link to %s", page)
		}
	}
}

func TestTheArchivesReadmeNamesOnlyWhatItHas(t *testing.T) {
	t.Chdir("..")
	text, err := exec.Command("sed", "-f", "scripts/archive-readme.sed", "README.md").Output()
	if err != nil || !strings.Contains(string(text), "clconform devices") {
		t.Fatalf("%v: %s", err, text)
	}
	if command := regexp.MustCompile("[`\n](make|go) \\S+").Find(text); command != nil {
		t.Errorf("an archive has nothing for %q", command)
	}
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		named := regexp.MustCompile("[ `(](\\./)?" + regexp.QuoteMeta(entry.Name()) + "/")
		if !slices.Contains(shipped, entry.Name()) && entry.Name() != "results" && named.Match(text) {
			t.Errorf("an archive has no %s", entry.Name())
		}
	}
}
