package source

import (
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file builds forms with INVALID defined, which makes them break a rule. Without that macro they are ordinary
// cases, which shows that nothing else in them is a reason to refuse them.

// demand is what the specification asks of a compiler for a program that breaks a rule.
type demand string

const (
	// anError means that the specification demands that the build fails.
	anError demand = "error"
	// unsupported means that it only forbids the program, or asks only for a diagnostic, which may be a warning.
	unsupported demand = "unsupported"
)

// invalidForm is one case.
type invalidForm struct{ *form }

func (f invalidForm) String() string { return f.name }

func invalidForms() (all []invalidForm) {
	for _, file := range fileNames() {
		for _, f := range forms()[file] {
			if f.invalid != "" {
				all = append(all, invalidForm{f})
			}
		}
	}
	return all
}

// instance builds the form with no option, or as OpenCL C 3.0 if it needs more than 1.2.
func (f invalidForm) instance() instance {
	i := instance{form: f.form, variant: asApplications}
	if f.since > 120 {
		i.language = 300
	}
	return i
}

func (f invalidForm) allNeeds() []harness.Need {
	return append(f.instance().needs(), harness.Compiler())
}

var invalidPrograms = harness.Test[invalidForm]{
	Name: group + "/invalid",
	Rule: harness.OpenCLC("Restrictions"),
	// Each case takes a build, so the quick profile has only those that can fail.
	Params: harness.Combine(func(f *invalidForm) harness.Fields {
		return harness.Fields{harness.Expand("", f, invalidForms)}
	}).QuickOnly(func(f invalidForm) bool { return f.invalid == anError }),
	Needs:                 invalidForm.allNeeds,
	ImplementationDefined: func(f invalidForm) bool { return f.invalid == unsupported },
	Run: func(t *harness.T, f invalidForm) {
		i := f.instance()
		source := "#define INVALID\n" + sourceOf(t.Device(), []instance{i})
		err := harness.Must(t.CL().Source(source)).Build(i.language.option())
		t.Code("an invalid program is not refused", f.invalidLines()+"see "+f.citation(), err, cl.BuildProgramFailure)
	},
}

// invalidLines gives the lines that break the rule.
func (f invalidForm) invalidLines() string {
	_, rest, _ := strings.Cut(f.text, "#ifdef INVALID\n")
	lines, _, _ := strings.Cut(rest, "#endif")
	lines, _, _ = strings.Cut(lines, "#else")
	return strings.TrimLeft(lines, "\t")
}
