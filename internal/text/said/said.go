// Package said extracts a driver's own message about a fault from a build log, or from what the driver printed before
// it crashed. Faults with the same message are probably one bug.
package said

import (
	"regexp"
	"strings"

	"clconform/internal/text/plain"
)

// HeapDamage is put before the C library's message when the library detects heap corruption. It has many different
// messages for this one kind of bug.
const HeapDamage = "the heap is damaged"

var (
	errorLine   = regexp.MustCompile(`(?im)^.*\b(error|fatal)\b(.*: *\n)?.*$`)
	summaryLine = regexp.MustCompile(`(?im)^.*(\d+ (error|warning)s? .*generated|error\(s\) while|failed to build).*$`)
	anyLine     = regexp.MustCompile(`(?m)^.*\w.*$`)
)

// InLog returns the first error of a build log, or else its first line.
func InLog(log string) string {
	details := summaryLine.ReplaceAllString(log, "")
	for _, line := range []string{errorLine.FindString(details), anyLine.FindString(details), anyLine.FindString(log)} {
		if line != "" {
			return normalise(line)
		}
	}
	return ""
}

var (
	heapLine = regexp.MustCompile(`(?m)^((free|malloc|realloc|munmap_chunk|malloc_consolidate|_int_\w+)\(\): |` +
		`corrupted |double free or ).*$`)
	// fatalLines match the messages with which libraries abort, the most informative first.
	fatalLines = []*regexp.Regexp{
		regexp.MustCompile(`panicked at (.*:\n)?.*`),
		regexp.MustCompile(`(?m)^.*[Aa]ssertion.* failed.*$`),
		regexp.MustCompile(`(?m)^(LLVM ERROR|(.*\n|.+)?UNREACHABLE executed).*$`),
		regexp.MustCompile(`terminate called.*(\n *what\(\).*)?`),
		regexp.MustCompile(`\w+Sanitizer: .*|\*\*\* .* \*\*\*.*`),
	}
)

// AtDeath returns the message that explains why a driver died. If no known message matches and the driver ended
// deliberately, with abort or exit, AtDeath returns the last line of the output.
func AtDeath(output string, deliberate bool) string {
	if line := heapLine.FindString(output); line != "" {
		return HeapDamage + ": " + normalise(line)
	}
	for _, fatal := range fatalLines {
		if line := fatal.FindString(output); line != "" {
			return normalise(line)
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
	return normalise(lines[len(lines)-1])
}

// variableParts match the parts of a message that differ between two occurrences of one bug. Each has a replacement.
var variableParts = []struct {
	text        *regexp.Regexp
	replacement string
}{
	// The folders of a path.
	{regexp.MustCompile(`(^|[\s"'(=])(\.{0,2}/|[\w.+-]+/)([\w.+@-]+/)*([\w.+-]+\.\w+)`), "$1$4"},
	// The name of our program.
	{regexp.MustCompile(`^(\S*clconform\S*|exe|\S+\.test): `), ""},
	// A position in a kernel's source.
	{regexp.MustCompile(`(<[\w -]+>|[\w.-]*\.cl|^\d+)(:\d+)+:? ?|\b\d+:\d+:\d+: `), ""},
	{regexp.MustCompile(`(?i),? line \d+(, col(umn)? \d+)?`), ""},
	{regexp.MustCompile(`0[xX][0-9a-fA-F]{5,}`), "ADDRESS"},
	{regexp.MustCompile(`==\d+==`), ""},
	// Generated identifiers.
	{regexp.MustCompile(`\w*(ckw_\w+|test_[0-9a-f]{8}|seed\d+)\w*|\bt\d+_\w+|%[\w.]*\d+\b`), "NAME"},
	{regexp.MustCompile(`\s+`), " "},
}

func normalise(line string) string {
	for _, part := range variableParts {
		line = part.text.ReplaceAllString(line, part.replacement)
	}
	return plain.Cut(plain.Line(strings.TrimSpace(line)), 200)
}

var namesAndNumbers = regexp.MustCompile(`["'‘]\w+["'’]|\b_Z\w+|\b\d+\b`)

// Key returns the same value for messages that differ only in numbers and quoted names.
func Key(message string) string {
	if strings.HasPrefix(message, HeapDamage) {
		return HeapDamage
	}
	return namesAndNumbers.ReplaceAllString(message, "")
}
