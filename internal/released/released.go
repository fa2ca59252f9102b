// Package released remembers the catalogue of the first release. Its quick cases stay quick, and its shards were cut
// from its own list of cases.
package released

import (
	_ "embed"
	"encoding/hex"
	"strconv"
	"strings"
)

// The releases.
const (
	Commit = "82bb3a3" // the first
	Latest = "8a56350"
)

var (
	// Each line of names is a list of name endings, and the last line is the whole catalogue. A word such as "a,b/7"
	// stands for "a/" before each ending of line 7, and then "b/" likewise.
	//
	//go:embed cases-1.txt
	names string

	// quick has a bit for each case, in hexadecimal; the first is the lowest of its byte.
	//
	//go:embed quick-1.txt
	quick string
)

// Case is a case as it was released.
type Case struct {
	Name  string
	Quick bool
}

// Cases lists the cases in the order of the release's catalogue.
func Cases() (cases []Case) {
	each(func(name []byte, quick bool) { cases = append(cases, Case{string(name), quick}) })
	return cases
}

func each(visit func(name []byte, quick bool)) {
	lines := strings.Split(strings.TrimSpace(names), "\n")
	bits, _ := hex.DecodeString(strings.ReplaceAll(quick, "\n", "")) // a test holds both files against the release
	index := 0
	var expand func(start []byte, line int)
	expand = func(start []byte, line int) {
		for word := range strings.FieldsSeq(lines[line-1]) {
			segments, endings, hasEndings := strings.Cut(word, "/")
			for segment := range strings.SplitSeq(segments, ",") {
				name := append(start, segment...) //nolint:gocritic // each name in turn reuses the memory of start
				if hasEndings {
					next, _ := strconv.Atoi(endings)
					expand(append(name, '/'), next)
					continue
				}
				visit(name, bits[index/8]>>(index%8)&1 != 0)
				index++
			}
		}
	}
	expand(make([]byte, 0, 256), len(lines))
}
