// Package mistake decides whether a failed build is caused by a mistake in the user's file. It compares clang's errors
// with the driver's log. In case of doubt it finds no mistake, because a valid program that does not build must be
// reported as the driver's fault.
package mistake

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"clconform/internal/spirv"
	"clconform/internal/userfile/csource"
)

// BuildFailure is a build that the driver has failed.
type BuildFailure struct {
	Program    csource.Program
	Log        string   // the driver's build log
	Extensions []string // the device's extensions and features
	Required   []string // the extensions that the file requires
}

// InSource finds a mistake in the source or its headers. The diagnostic's line is 0 if it is not known.
func (r BuildFailure) InSource(clang spirv.Inspection) (spirv.Diagnostic, bool) {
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

// amongErrors returns the first of clang's errors that is certainly a mistake. A doubtful error may cause further ones,
// so after it only syntax errors on other lines count.
func (r BuildFailure) amongErrors(errors []spirv.Diagnostic) (spirv.Diagnostic, bool) {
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
	errorLine   = regexp.MustCompile(`(?im)^.*(error|undefined|symbol|unresolved|cannot|not found).*$`)
)

// mayBeExtension reports whether the error may only mean that clang lacks an extension of the device.
func (r BuildFailure) mayBeExtension(d spirv.Diagnostic) bool {
	if name := aboutName.FindStringSubmatch(d.Message); name != nil && r.mayBeBuiltIn(name[1]) {
		return true
	}
	claimed := func(extension string) bool { return csource.HasWord(d.Message, extension) }
	return slices.ContainsFunc(r.Extensions, claimed) || assembly.MatchString(d.Message+" "+r.line(d))
}

// errorLines returns the log without its warnings and the lines of source that it quotes.
func (r BuildFailure) errorLines() string {
	return strings.Join(errorLine.FindAllString(r.Log, -1), "\n")
}

// names reports whether the driver's errors mention a name, either plain or mangled.
func (r BuildFailure) names(name string) bool {
	return csource.HasWord(r.errorLines(), name) || strings.Contains(r.Log, fmt.Sprint("_Z", len(name), name))
}

func (r BuildFailure) namesHeader(name string) bool {
	return regexp.MustCompile(`['"<]` + regexp.QuoteMeta(name) + `['">]`).MatchString(r.errorLines())
}

// confirms reports whether the driver's log has the same error as clang.
func (r BuildFailure) confirms(d spirv.Diagnostic) bool {
	if name := aboutName.FindStringSubmatch(d.Message); name != nil && !strings.Contains(d.Message, overloadError) {
		return r.names(name[1])
	}
	if header := aboutHeader.FindStringSubmatch(d.Message); header != nil {
		return r.namesHeader(header[1])
	}
	if d.Message != "" && strings.Contains(r.errorLines(), d.Message) {
		return true
	}
	// Otherwise accept any error on the same line, written as ":12:", "(12)" or "line 12", unless clang's is an #error.
	line := regexp.MustCompile(fmt.Sprintf(`(?m)^(?:[^:]*: )?[^:\n]*(?::%d:|\(%[1]d\)|line %[1]d\b)`, d.Line))
	return d.Category != "User-Defined Issue" && line.MatchString(r.errorLines())
}

var (
	word = regexp.MustCompile(`[A-Za-z_]\w*`)
	// keyword matches the keywords of OpenCL C that look like a vendor's identifiers.
	keyword = regexp.MustCompile(`^__(kernel|global|local|constant|private|generic|read_only|write_only|read_write)$`)
	// plainC matches the errors that no extension can make valid.
	plainC = regexp.MustCompile(`^(redefinition of|no member named|too (few|many) arguments|duplicate case value|` +
		`use of undeclared label|expression is not assignable|subscripted value is not|'(break|continue)' statement)`)
	aboutVariable = regexp.MustCompile(`^use of undeclared identifier '([a-z]\w*)'`)
)

// isEvident reports whether an error is certain even if the driver's log does not confirm it. That requires a source
// that every compiler preprocesses alike, and a line with no vendor-specific identifier.
func (r BuildFailure) isEvident(d spirv.Diagnostic) bool {
	line := r.line(d)
	isVendorSpecific := func(name string) bool {
		return name[0] == '_' && !keyword.MatchString(name) || r.mayBeBuiltIn(name)
	}
	if d.File != "" || csource.Parse(r.Program.Source).Conditional || strings.Contains(r.Program.Options, `"`) ||
		slices.ContainsFunc(word.FindAllString(line, -1), isVendorSpecific) {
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

// line returns the line of source that a diagnostic points at.
func (r BuildFailure) line(d spirv.Diagnostic) string {
	text := r.Program.Source
	if d.File != "" {
		text = r.Program.Headers.Files[r.Program.Headers.Path(d.File)]
	}
	if all := strings.Split(text, "\n"); 0 < d.Line && d.Line <= len(all) {
		return all[d.Line-1]
	}
	return ""
}
