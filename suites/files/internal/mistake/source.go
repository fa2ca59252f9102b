// Package mistake tells whether it is the file's fault that a driver has refused to build a program. Where there is
// doubt, it is not: a valid program that does not build must stay the driver's fault.
package mistake

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"clconform/internal/spirv"
	"clconform/suites/files/internal/csource"
)

// Refusal is a build that has failed.
type Refusal struct {
	Program    csource.Program
	Log        string   // the driver's
	Extensions []string // the device's, with its features
	Required   []string // the extensions that the file requires
}

// InSource finds a mistake in the source or its headers. The line is 0 for one that has none.
func (r Refusal) InSource(clang spirv.Inspection) (spirv.Diagnostic, bool) {
	if d, ok := r.amongErrors(clang.Errors); ok {
		return d, true
	}
	for _, name := range r.Program.Missing {
		if r.namesHeader(name) {
			return spirv.Diagnostic{Message: fmt.Sprintf("the header %q is not found", name)}, true
		}
	}
	for _, name := range clang.Undefined {
		if name != "printf" && r.names(name) && !r.mayBeBuiltIn(name) {
			return spirv.Diagnostic{Message: fmt.Sprintf("the function %s is called but not defined", name)}, true
		}
	}
	return spirv.Diagnostic{}, false
}

// amongErrors takes the first of clang's errors that is sure. One that is in doubt may cause others, so after it only
// syntax errors on other lines count.
func (r Refusal) amongErrors(errors []spirv.Diagnostic) (spirv.Diagnostic, bool) {
	for i, d := range errors {
		if strings.HasPrefix(d.File, "<") || strings.HasPrefix(path.Base(d.File), "opencl-c") {
			break // clang has not understood the device or the options
		}
		sameLine := func(earlier spirv.Diagnostic) bool { return earlier.File == d.File && earlier.Line == d.Line }
		switch {
		case r.mayBeExtension(d):
		case i == 0 && (r.confirms(d) || r.isEvident(d)):
			return d, true
		case isSyntax(d) && r.confirms(d) && !slices.ContainsFunc(errors[:i], sameLine):
			return d, true
		}
	}
	return spirv.Diagnostic{}, false
}

func isSyntax(d spirv.Diagnostic) bool {
	return d.Category == "Parse Issue" || d.Category == "Lexical or Preprocessor Issue"
}

// overloadError is about a function that clang knows. A driver may know it under another name.
const overloadError = "no matching function"

var (
	aboutName = regexp.MustCompile(
		`(?:undeclared identifier|unknown type name|declaration of function|undeclared function|call to) '(\w+)'`)
	aboutHeader = regexp.MustCompile(`^'(.*)' file not found`)
	assembly    = regexp.MustCompile(`\b_*asm_*\b`)
	complaint   = regexp.MustCompile(`(?im)^.*(error|undefined|symbol|unresolved|cannot|not found).*$`)
)

// mayBeExtension tells whether the error may only show that clang lacks something of the device's.
func (r Refusal) mayBeExtension(d spirv.Diagnostic) bool {
	if name := aboutName.FindStringSubmatch(d.Message); name != nil && r.mayBeBuiltIn(name[1]) {
		return true
	}
	claimed := func(extension string) bool { return csource.HasWord(d.Message, extension) }
	return slices.ContainsFunc(r.Extensions, claimed) || assembly.MatchString(d.Message+" "+r.line(d))
}

// complaints is the log without its warnings and the lines of source that it quotes.
func (r Refusal) complaints() string { return strings.Join(complaint.FindAllString(r.Log, -1), "\n") }

// names tells whether the driver complains of a name, as it is or as a linker spells that of an overloaded function.
func (r Refusal) names(name string) bool {
	return csource.HasWord(r.complaints(), name) || strings.Contains(r.Log, fmt.Sprint("_Z", len(name), name))
}

func (r Refusal) namesHeader(name string) bool {
	return regexp.MustCompile(`['"<]` + regexp.QuoteMeta(name) + `['">]`).MatchString(r.complaints())
}

// confirms tells whether the driver complains of the same thing as clang.
func (r Refusal) confirms(d spirv.Diagnostic) bool {
	if name := aboutName.FindStringSubmatch(d.Message); name != nil && !strings.Contains(d.Message, overloadError) {
		return r.names(name[1])
	}
	if header := aboutHeader.FindStringSubmatch(d.Message); header != nil {
		return r.namesHeader(header[1])
	}
	if d.Message != "" && strings.Contains(r.complaints(), d.Message) {
		return true
	}
	line := regexp.MustCompile(fmt.Sprintf(`(?m)^(?:[^:]*: )?[^:\n]*(?::%d:|\(%[1]d\)|line %[1]d\b)`, d.Line))
	return d.Category != "User-Defined Issue" && line.MatchString(r.complaints())
}

var (
	word = regexp.MustCompile(`[A-Za-z_]\w*`)
	// keyword matches those of OpenCL C that look like a vendor's.
	keyword = regexp.MustCompile(`^__(kernel|global|local|constant|private|generic|read_only|write_only|read_write)$`)
	// plainC matches the errors that no extension can lift.
	plainC = regexp.MustCompile(`^(redefinition of|no member named|too (few|many) arguments|duplicate case value|` +
		`use of undeclared label|expression is not assignable|subscripted value is not|'(break|continue)' statement)`)
	aboutVariable = regexp.MustCompile(`^use of undeclared identifier '([a-z]\w*)'`)
)

// isEvident tells whether an error needs no confirmation, as when the log says nothing of use. That takes a source
// which every compiler reads alike, and a line with nothing of a vendor's.
func (r Refusal) isEvident(d spirv.Diagnostic) bool {
	line := r.line(d)
	vendors := func(name string) bool {
		return name[0] == '_' && !keyword.MatchString(name) || r.mayBeBuiltIn(name)
	}
	if d.File != "" || csource.Parse(r.Program.Source).Conditional || strings.Contains(r.Program.Options, `"`) ||
		slices.ContainsFunc(word.FindAllString(line, -1), vendors) {
		return false
	}
	if variable := aboutVariable.FindStringSubmatch(d.Message); variable != nil {
		asFunctionOrType := regexp.MustCompile(`\b` + variable[1] + `\b\s*(\)\s*)?[(*\w]`)
		return !asFunctionOrType.MatchString(line)
	}
	if aboutHeader.MatchString(d.Message) { // one in angle brackets may come with the driver
		return strings.Contains(line, `"`)
	}
	return isSyntax(d) || plainC.MatchString(d.Message)
}

// line is the text at an error.
func (r Refusal) line(d spirv.Diagnostic) string {
	text := r.Program.Source
	if d.File != "" {
		text = r.Program.Headers.Files[r.Program.Headers.Path(d.File)]
	}
	if all := strings.Split(text, "\n"); 0 < d.Line && d.Line <= len(all) {
		return all[d.Line-1]
	}
	return ""
}
