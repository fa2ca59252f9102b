package ckw

import "strings"

// This file has the spellings that a compiler removes before it parses: comments, line splices and digraphs.

var digraphs = strings.NewReplacer("{", "<%", "}", "%>", "[", "<:", "]", ":>")

// spelledLine respells a line of code that has no string, comment or directive.
func (e *emitter) spelledLine(line string) string {
	if e.spells(Digraphs) {
		line = digraphs.Replace(line)
	}
	switch e.choose(Comments, 3) {
	case 1:
		line += " // a comment /* that ends here"
	case 2:
		line = strings.Replace(line, " ", " /* don't; // \"stop\" */ ", 1)
	case 3:
		line = strings.Replace(line, " ", "/**/", 1) // a comment separates tokens
	}
	switch variant := e.choose(LineSplice, 2); {
	case variant == 1 && len(line) > 1:
		return line[:1] + "\\\n" + line[1:]
	case variant == 2:
		return strings.Replace(line, " ", " \\\n", 1)
	}
	return line
}
