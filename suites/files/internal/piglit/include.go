package piglit

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clconform/internal/text/lines"
)

// mostSourceBytes bounds a source with its headers.
const mostSourceBytes = 16 << 20

var (
	folderOption = regexp.MustCompile(`(?:^|\s)-I\s*("[^"]*"|\S+)`)
	includeLine  = regexp.MustCompile(`^\s*#\s*include\b\s*(?:["<]([^">]+)[">])?`)
	pragmaOnce   = regexp.MustCompile(`(?m)^\s*#\s*pragma\s+once\b.*`)
)

// includer puts headers into a source. A driver runs in another folder and may take no path with a space, a cached module
// must change with its headers, and a reproducer must stand alone.
type includer struct {
	folders []string
	open    []string // the headers under way
	once    map[string]bool
	text    strings.Builder
	missed  bool // an #include is left for the driver
}

// include gives a source with its headers in it, and options that name folders only if some are still needed. A relative
// folder is looked for from the current one, as piglit does, and then from the source.
func include(source, options, dir string) (string, string, error) {
	in := includer{once: map[string]bool{}}
	for _, match := range folderOption.FindAllStringSubmatch(options, -1) {
		in.folders = append(in.folders, lines.Unquote(match[1]), beside(dir, lines.Unquote(match[1])))
	}
	options = strings.TrimSpace(folderOption.ReplaceAllString(options, ""))
	err := in.add(source, dir)
	for _, folder := range append(in.folders, dir) {
		if folder, _ = filepath.Abs(folder); strings.ContainsAny(folder, " \t\"") {
			folder = strconv.Quote(folder)
		}
		if in.missed {
			options += " -I " + folder
		}
	}
	return in.text.String(), options, err
}

func (in *includer) add(source, dir string) error {
	number := 0
	for line := range strings.Lines(source) {
		number++
		match := includeLine.FindStringSubmatch(line)
		if in.text.Len() > mostSourceBytes {
			return fmt.Errorf("with its headers the program exceeds the limit of %d MiB", mostSourceBytes>>20)
		}
		header := ""
		if match != nil {
			header = in.find(match[1], dir)
			in.missed = in.missed || header == ""
		}
		if header == "" {
			in.text.WriteString(line)
			continue
		}
		if err := in.addHeader(header); err != nil {
			return err
		}
		fmt.Fprintf(&in.text, "\n#line %d\n", number+1)
	}
	return nil
}

func (in *includer) find(name, dir string) string {
	for _, folder := range append([]string{dir}, in.folders...) {
		path, _ := filepath.Abs(beside(folder, name))
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}

// addHeader leaves out one that is under way, which its guard would empty.
func (in *includer) addHeader(path string) error {
	if in.once[path] || slices.Contains(in.open, path) {
		return nil
	}
	text, err := readText(path)
	if err != nil {
		return err
	}
	in.once[path], in.open = pragmaOnce.MatchString(text), append(in.open, path)
	err = in.add(pragmaOnce.ReplaceAllString(text, ""), filepath.Dir(path))
	in.open = in.open[:len(in.open)-1]
	return err
}
