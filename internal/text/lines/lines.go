// Package lines reads the small text files that users edit, however an editor or a spreadsheet saved them.
package lines

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest file that is read.
const MaxSize = 256 << 20

// Line is a line that is not blank, without its comment and surrounding space.
type Line struct {
	File   string
	Number int
	Text   string
}

func (l Line) String() string { return fmt.Sprintf("%s:%d", l.File, l.Number) }

// ReadFile opens a file and calls [Read].
func ReadFile(name string) ([]Line, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(name, file)
}

var (
	newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\u200b", "", "\x1a", "")
	comment  = regexp.MustCompile(`(^|[\s,;])"?#.*`)
)

// Read returns the lines that are neither blank nor comments. It accepts the encodings of [Decode] and any line ending.
// A # at the start of a line, or after a space or a separator, begins a comment.
func Read(name string, r io.Reader) ([]Line, error) {
	found, _, err := ReadWithComments(name, r)
	return found, err
}

// ReadWithComments is like [Read], but also returns the lines that contain only a comment, without their #.
func ReadWithComments(name string, r io.Reader) (found, comments []Line, err error) {
	raw, err := readUpTo(name, r, MaxSize)
	if err != nil {
		return nil, nil, err
	}
	content, err := Decode(name, raw)
	if err != nil {
		return nil, nil, err
	}
	number := 0
	for text := range strings.SplitSeq(content, "\n") {
		number++
		text = unpad(text)
		if remark, ok := strings.CutPrefix(Unquote(text), "#"); ok {
			comments = append(comments, Line{name, number, strings.TrimSpace(remark)})
			continue
		}
		if strings.Contains(text, "#") {
			text = unpad(comment.ReplaceAllString(text, ""))
		}
		// Skip empty rows, and the line "sep=;" with which a spreadsheet names its separator.
		if strings.Trim(text, `",; `) != "" && text != "sep=" {
			found = append(found, Line{name, number, text})
		}
	}
	return found, comments, nil
}

// unpad removes surrounding space, and the trailing separators that a spreadsheet pads its rows with.
func unpad(text string) string {
	return strings.TrimSpace(strings.TrimRight(strings.TrimSpace(text), ",; \t"))
}

// ReadRegular reads a file of at most limit bytes. It refuses a device or a FIFO, which may never end.
func ReadRegular(name string, limit int64) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readUpTo(name, file, limit)
}

func readUpTo(name string, r io.Reader, limit int64) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	} else if int64(len(raw)) > limit {
		return nil, fmt.Errorf("%s exceeds the limit of %d MiB", name, limit>>20)
	}
	return raw, nil
}

// Decode returns a file's text with "\n" line endings. The file is UTF-8 unless a byte order mark says otherwise.
func Decode(name string, raw []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		return "", fmt.Errorf("%s is not a text file, or is UTF-16 without a byte order mark: save it as UTF-8", name)
	}
	return newlines.Replace(string(decoded)), nil
}

// Unquote removes the space and the pair of quotes that may surround a field.
func Unquote(field string) string {
	field = strings.TrimSpace(field)
	if n := len(field); n >= 2 && field[0] == field[n-1] && (field[0] == '"' || field[0] == '\'') {
		return strings.TrimSpace(field[1 : n-1])
	}
	return field
}

var heading = regexp.MustCompile(`(?i)^((test|case)[ _-]?)?(name|case|test|pattern|regexp?|flake|skip)s?$`)

// IsHeading reports whether a first field is the title of a column of case names.
func IsHeading(field string) bool { return heading.MatchString(field) }

// ReadColumn reads a file with one entry a line, which may have a heading.
func ReadColumn(name string) ([]Line, error) {
	found, err := ReadFile(name)
	for i := range found {
		found[i].Text = Unquote(found[i].Text)
	}
	if len(found) > 0 && IsHeading(found[0].Text) {
		found = found[1:]
	}
	return found, err
}
