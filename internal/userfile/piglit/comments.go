package piglit

import (
	"regexp"
	"slices"
	"strings"

	"clconform/internal/userfile/csource"
)

// This file finds the piglit configuration of a .cl file, which stands in comments between /*! and !*/.

// block is a part of a configuration, with the line of its file on which it starts.
type block struct {
	text string
	line int
}

const blockStart, blockEnd = "/*!", "!*/"

var (
	// testLine matches a heading or an argument, also behind the marks with which comments begin their lines.
	testLine = regexp.MustCompile(
		`(?i)^[ \t/*!]*(\[\s*(config|test|program\s+(source|binary))\s*\][ \t*/!]*(#.*)?$|arg_(in|out)\s*:\s*\d)`)
	// settingLine matches any other heading or key, and no prose.
	settingLine = regexp.MustCompile(`^\s*(\[[\w ]+\]|(\w+_\w+|name|dimensions)\s*:.*)\s*$`)
)

// blocksOf finds the configuration in the comments of a source. A test outside those comments is an error, because the
// file would silently pass without it.
func blocksOf(source string) (blocks []block, err error) {
	line, counted := 1, 0
	for comment := range csource.Comments(source) {
		line, counted = line+strings.Count(source[counted:comment.Offset], "\n"), comment.Offset
		text, starts := strings.CutPrefix(comment.Text, blockStart)
		text, ends := strings.CutSuffix(text, blockEnd)
		if starts && ends && (blocks == nil || findLine(testLine, text) >= 0 || findLine(settingLine, text) >= 0) {
			blocks = append(blocks, block{text, line})
		} else if err := checkHasNoTests(block{comment.Text, line}); err != nil {
			return nil, err
		}
	}
	if blocks == nil {
		return nil, checkHasNoTests(block{source, 1})
	}
	return blocks, nil
}

func checkHasNoTests(b block) error {
	if i := findLine(testLine, b.text); i >= 0 {
		return errorAt(b.line+i, "a configuration must stand between %s and %s", blockStart, blockEnd)
	}
	return nil
}

// findLine returns the index of the first line that matches, or -1.
func findLine(pattern *regexp.Regexp, text string) int {
	return slices.IndexFunc(strings.Split(text, "\n"), pattern.MatchString)
}
