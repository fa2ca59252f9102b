package harness

import (
	"regexp"

	"clconform/reference/numeric"
)

// A run's build options may relax the floating-point arithmetic, as -cl-fast-relaxed-math does. Most cases do not know
// which results that allows. So once a case has built a program that mentions a floating-point type, a wrong value is
// only a warning. A refused call is still a failure.

// Relaxations gives what the run's build options allow the compiler.
func (s Settings) Relaxations() numeric.Relaxations { return numeric.RelaxationsOf(s.BuildOptions) }

// floatingPoint matches the floating-point types, also inside a name such as convert_float4, and the image functions
// on them.
var floatingPoint = regexp.MustCompile(`float|double|half|_image[fh]\b`)

const relaxedNote = "The build options relax the arithmetic, and this case does not know the limits for them."

// noteRelaxed records whether the run's options relax a program.
func (t *T) noteRelaxed(r recipe) {
	if !t.relaxed && t.settings.Relaxations() != 0 {
		t.relaxed = floatingPoint.MatchString(r.source) || floatingPoint.MatchString(r.options)
	}
}

// DespiteRelaxations runs checks that hold whatever [Settings.Relaxations] gives, or that allow for it themselves.
// Outside it, a wrong value from a relaxed program is only a warning.
func (t *T) DespiteRelaxations(checks func()) {
	defer func(outer bool) { t.despiteRelaxations = outer }(t.despiteRelaxations)
	t.despiteRelaxations = true
	checks()
}
