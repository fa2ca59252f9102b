package harness

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"clconform/harness/cl"
)

// BuildMode is a way to turn source into a program.
type BuildMode uint8

// The build modes.
const (
	Optimised        BuildMode = iota
	Unoptimised                // with -cl-opt-disable
	Reloaded                   // built in another context, then made anew from the program's binary
	Linked                     // by clCompileProgram and clLinkProgram
	SPIRV                      // from a module that a front end has optimised
	SPIRVUnoptimised           // from a module that it has not; the driver still may
)

var buildModeNames = []string{"optimised", "unoptimised", "reloaded", "linked", "spirv", "spirv_unoptimised"}

// BuildModes lists every mode.
func BuildModes() []BuildMode {
	return []BuildMode{Optimised, Unoptimised, Reloaded, Linked, SPIRV, SPIRVUnoptimised}
}

func (m BuildMode) String() string { return buildModeNames[m] }

// Set reads a mode's name.
func (m *BuildMode) Set(name string) error {
	i := slices.Index(buildModeNames, strings.ToLower(name))
	if i < 0 {
		return fmt.Errorf("choose among %s", strings.Join(buildModeNames, ", "))
	}
	*m = BuildMode(i)
	return nil
}

// NeedsFrontEnd tells whether the mode takes a compiler besides the driver's.
func (m BuildMode) NeedsFrontEnd() bool { return m == SPIRV || m == SPIRVUnoptimised }

// path is the mode without its options.
func (m BuildMode) path() BuildMode {
	if m == Unoptimised {
		return Optimised
	}
	return m
}

// Program builds source in the run's mode and with the run's options, or finds it among the worker's latest builds,
// failed ones included. It skips the case on a device that the mode does not apply to.
func (t *T) Program(source, options string) (*cl.Program, error) {
	return t.ProgramIn(t.CL(), source, options)
}

// ProgramAs is [T.Program] within [T.BuildingAs].
func (t *T) ProgramAs(mode BuildMode, source, options string) (program *cl.Program, err error) {
	t.BuildingAs(mode, func() { program, err = t.Program(source, options) })
	return program, err
}

// ProgramIn is [T.Program] for one of the contexts of [T.Pair].
func (t *T) ProgramIn(c *cl.Context, source, options string) (*cl.Program, error) {
	if t.settings.Build == Unoptimised {
		options += " -cl-opt-disable"
	}
	r := recipe{context: c, path: t.settings.Build.path(), source: source, options: t.BuildOptions(options)}
	if !r.path.NeedsFrontEnd() {
		t.Require(Compiler())
	}
	return t.cached(r)
}

var (
	languageOption = regexp.MustCompile(`-cl-std=\S*`)
	// joinedMacro matches -DNAME, which without a space is implementation-defined.
	joinedMacro = regexp.MustCompile(`(^|\s)-D(\w)`)
)

// DefineIf gives the build option " -DNAME" if defined is true, and else nothing. The option begins with a space, so
// that it can be appended to others.
func DefineIf(defined bool, name string) string {
	if defined {
		return " -D" + name
	}
	return ""
}

// BuildOptions adds the run's options to a program's own, whose language version prevails.
func (t *T) BuildOptions(own string) string {
	added := t.settings.BuildOptions
	if added != "" && languageOption.MatchString(own) {
		added = languageOption.ReplaceAllString(added, "")
	}
	return strings.TrimSpace(added + " " + joinedMacro.ReplaceAllString(own, "$1-D $2"))
}

// BuildingAs runs checks that are about one mode. The run's mode still adds what that one leaves open: an [Unoptimised]
// case in a [Linked] run is both.
func (t *T) BuildingAs(mode BuildMode, checks func()) {
	defer func(outer Settings) { t.settings = outer }(t.settings)
	run := t.settings.Build
	t.settings.Build = cmp.Or(mode.path(), run.path(), mode, run)
	if t.settings.Build != Unoptimised && (mode == Unoptimised || run == Unoptimised) {
		t.settings.BuildOptions += " -cl-opt-disable"
	}
	checks()
}

// Kernel makes a kernel of a cached program.
func (t *T) Kernel(source, options, name string) *cl.Kernel {
	return Must(Must(t.Program(source, options)).Kernel(name))
}
