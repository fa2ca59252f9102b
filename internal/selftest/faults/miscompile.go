package faults

import (
	"regexp"
	"slices"
	"strings"
)

// A compiler's faults are imitated by rewriting the source of generated kernels. The patterns depend only on OpenCL C,
// not on the names of variables or on the layout of the text.

// generatedKernel is in the source of every kernel that package ckw, the kernel writer, has generated.
const generatedKernel = "kernel void ckw_"

var (
	// In a pattern, a space matches any white space or none. A matches a variable or a swizzle of one, and captures it.
	patternShorthands = strings.NewReplacer(" ", `\s*`, "A", `\b([A-Za-z_]\w*(?:\.\w+)?)`)
	// In a replacement, T(x, n) is the number n in the type of x.
	typedNumber = regexp.MustCompile(`T\((\$\d), ([^)]+)\)`)
)

// match is one place where a pattern has matched.
type match struct {
	before   string   // the source up to the match
	captures []string // from $1 on
}

// depth counts the braces that are open at the match. The statements of a function's body have depth 1.
func (m match) depth() int { return strings.Count(m.before, "{") - strings.Count(m.before, "}") }

var parameterName = regexp.MustCompile(`(\w+)\s*[,)]`)

// isParameter tells whether a variable, or the one whose member it is, is a parameter of the kernel around the match.
func (m match) isParameter(variable string) bool {
	start := strings.LastIndex(m.before, generatedKernel)
	if start < 0 {
		return false
	}
	head, _, _ := strings.Cut(m.before[start:], "{")
	name, _, _ := strings.Cut(variable, ".")
	isNamed := func(parameter []string) bool { return parameter[1] == name }
	return slices.ContainsFunc(parameterName.FindAllStringSubmatch(head, -1), isNamed)
}

// replacer gives a function that replaces those matches of a pattern in a generated kernel which meet a condition.
func replacer(pattern, replacement string, condition func(match) bool) func(source string) string {
	re := regexp.MustCompile(patternShorthands.Replace(pattern))
	replacement = typedNumber.ReplaceAllString(replacement, "(__typeof__($1))($2)")
	return func(source string) string {
		if !strings.Contains(source, generatedKernel) {
			return source
		}
		var changed []byte
		copied := 0
		for _, bounds := range re.FindAllStringSubmatchIndex(source, -1) {
			start, end := bounds[0], bounds[1]
			if condition(match{before: source[:start], captures: re.FindStringSubmatch(source[start:end])[1:]}) {
				changed = re.ExpandString(append(changed, source[copied:start]...), replacement, source, bounds)
				copied = end
			}
		}
		return string(changed) + source[copied:]
	}
}

func everywhere(match) bool { return true }

// miscompile replaces every match of a pattern.
func miscompile(pattern, replacement string) injection {
	return miscompileWhere(pattern, replacement, everywhere)
}

func miscompileWhere(pattern, replacement string, condition func(match) bool) injection {
	return rewrite(replacer(pattern, replacement, condition))
}
