package render

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/plain"
)

var (
	// genericWords matches the words that do not help to distinguish platforms or devices.
	genericWords = regexp.MustCompile(`(?i)\((r|tm)\)|\b(opencl|cuda|platform|processor)\b|@.*`)
	shortVersion = regexp.MustCompile(`^\d+(\.\d+)?`)
)

func shorten(name string) string {
	const longest = 24
	return plain.Cut(cmp.Or(strings.Join(strings.Fields(genericWords.ReplaceAllString(name, "")), " "), name), longest)
}

// shortNames returns a heading for each column of results: its platform and the start of its version. Where headings
// would be the same, it adds details until they differ.
func shortNames(columns []*record.Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		platform := strings.Replace(c.Device.Platform, "Portable Computing Language", "PoCL", 1)
		names[i] = shorten(platform) + " " + cmp.Or(shortVersion.FindString(c.Device.Driver), shorten(c.Device.Driver))
	}
	for _, detail := range []func(i int) string{
		func(i int) string { return shorten(columns[i].Device.Driver) },
		func(i int) string { return shorten(columns[i].Device.Name) },
		func(i int) string { return shorten(columns[i].Build.String()) },
		func(i int) string { return filepath.Base(columns[i].Source) },
		func(i int) string { return fmt.Sprint("run ", i+1) },
	} {
		before := slices.Clone(names)
		for i := range names {
			for j := range names {
				if before[j] == before[i] && detail(j) != detail(i) {
					names[i] = before[i] + ", " + detail(i)
				}
			}
		}
	}
	return names
}
