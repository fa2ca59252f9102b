// Package said picks a driver's own words on a fault out of a build log, or out of what it printed before it died. Faults
// with the same words are likely to be one bug.
package said

import (
	"regexp"
	"strings"

	"clconform/internal/text/plain"
)

// HeapDamage begins the words of the C library when it finds its heap damaged. It has many, for one kind of bug.
const HeapDamage = "the heap is damaged"

var (
	errorLine   = regexp.MustCompile(`(?im)^.*\b(error|fatal)\b(.*: *\n)?.*$`)
	summaryLine = regexp.MustCompile(`(?im)^.*(\d+ (error|warning)s? .*generated|error\(s\) while|failed to build).*$`)
	anyLine     = regexp.MustCompile(`(?m)^.*\w.*$`)
)

// InLog gives the first error of a build log, or else its first line.
func InLog(log string) string {
	details := summaryLine.ReplaceAllString(log, "")
	for _, line := range []string{errorLine.FindString(details), anyLine.FindString(details), anyLine.FindString(log)} {
		if line != "" {
			return tidy(line)
		}
	}
	return ""
}

var (
	heapLine = regexp.MustCompile(`(?m)^((free|malloc|realloc|munmap_chunk|malloc_consolidate|_int_\w+)\(\): |` +
		`corrupted |double free or ).*$`)
	// fatalLines are how libraries announce their end, the most telling first.
	fatalLines = []*regexp.Regexp{
		regexp.MustCompile(`panicked at (.*:\n)?.*`),
		regexp.MustCompile(`(?m)^.*[Aa]ssertion.* failed.*$`),
		regexp.MustCompile(`(?m)^(LLVM ERROR|(.*\n|.+)?UNREACHABLE executed).*$`),
		regexp.MustCompile(`terminate called.*(\n *what\(\).*)?`),
		regexp.MustCompile(`\w+Sanitizer: .*|\*\*\* .* \*\*\*.*`),
	}
)

// AtDeath gives the words with which a driver died. Only an abort or an exit is deliberate, so only then is any last
// line taken for a reason.
func AtDeath(output string, deliberate bool) string {
	if line := heapLine.FindString(output); line != "" {
		return HeapDamage + ": " + tidy(line)
	}
	for _, fatal := range fatalLines {
		if line := fatal.FindString(output); line != "" {
			return tidy(line)
		}
	}
	if !deliberate {
		return ""
	}
	return lastLine(stackDump.ReplaceAllString(output, ""))
}

// stackDump matches what LLVM prints on every crash, whatever its cause.
var stackDump = regexp.MustCompile(`(?s)(PLEASE submit a|Stack dump:).*`)

func lastLine(output string) string {
	lines := anyLine.FindAllString(output, -1)
	if lines == nil {
		return ""
	}
	return tidy(lines[len(lines)-1])
}

// incidentals are what differs between two showings of one bug, each with what takes its place.
var incidentals = []struct {
	text    *regexp.Regexp
	instead string
}{
	{regexp.MustCompile(`(^|[\s"'(=])(\.{0,2}/|[\w.+-]+/)([\w.+@-]+/)*([\w.+-]+\.\w+)`), "$1$4"}, // a file's folders
	{regexp.MustCompile(`^(\S*clconform\S*|exe|\S+\.test): `), ""},                               // our program's name
	{regexp.MustCompile(`(<[\w -]+>|[\w.-]*\.cl|^\d+)(:\d+)+:? ?|\b\d+:\d+:\d+: `), ""},          // a place in our source
	{regexp.MustCompile(`(?i),? line \d+(, col(umn)? \d+)?`), ""},
	{regexp.MustCompile(`0[xX][0-9a-fA-F]{5,}`), "ADDRESS"},
	{regexp.MustCompile(`==\d+==`), ""},
	{regexp.MustCompile(`\w*(ckw_\w+|test_[0-9a-f]{8}|seed\d+)\w*|\bt\d+_\w+|%[\w.]*\d+\b`), "NAME"},
	{regexp.MustCompile(`\s+`), " "},
}

func tidy(line string) string {
	for _, incidental := range incidentals {
		line = incidental.text.ReplaceAllString(line, incidental.instead)
	}
	return plain.Cut(plain.Line(strings.TrimSpace(line)), 200)
}

var particulars = regexp.MustCompile(`["'‘]\w+["'’]|\b_Z\w+|\b\d+\b`)

// Key is the same for words that differ only in numbers and in quoted names.
func Key(words string) string {
	if strings.HasPrefix(words, HeapDamage) {
		return HeapDamage
	}
	return particulars.ReplaceAllString(words, "")
}
