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
	Reloaded                   // built in another context, then created again from the program's binary
	Linked                     // by clCompileProgram and clLinkProgram
	SPIRV                      // from a SPIR-V module that a compiler on the host has optimised
	SPIRVUnoptimised           // from an unoptimised module; the driver may still optimise it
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

// NeedsFrontEnd tells whether the mode needs a compiler from OpenCL C to SPIR-V on the host. Such a compiler is called
// a front end.
func (m BuildMode) NeedsFrontEnd() bool { return m == SPIRV || m == SPIRVUnoptimised }

// path gives the mode that makes the same OpenCL calls as m. That is m itself, except that Unoptimised is Optimised
// with one more option.
func (m BuildMode) path() BuildMode {
	if m == Unoptimised {
		return Optimised
	}
	return m
}

// Program builds source in the run's mode and with the run's options. The process caches its latest builds, failed ones
// too. Program skips the case if the device does not support the mode.
func (t *T) Program(source, options string) (*cl.Program, error) {
	return t.ProgramIn(t.CL(), source, options)
}

// ProgramAs is like [T.Program], but builds in the given mode.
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
	t.noteRelaxed(r)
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

// BuildOptions adds the run's options to a program's own. If both have -cl-std, the program's is used.
func (t *T) BuildOptions(own string) string {
	added := t.settings.BuildOptions
	if added != "" && languageOption.MatchString(own) {
		added = languageOption.ReplaceAllString(added, "")
	}
	return strings.TrimSpace(added + " " + joinedMacro.ReplaceAllString(own, "$1-D $2"))
}

// BuildingAs runs checks whose programs are built in one mode. The run's mode still applies where the two do not
// conflict: an [Unoptimised] case in a [Linked] run is linked, and has -cl-opt-disable.
func (t *T) BuildingAs(mode BuildMode, checks func()) {
	defer func(outer Settings) { t.settings = outer }(t.settings)
	runMode := t.settings.Build
	// cmp.Or takes the first value that is not Optimised, which is the zero value.
	t.settings.Build = cmp.Or(mode.path(), runMode.path(), mode, runMode)
	if t.settings.Build != Unoptimised && (mode == Unoptimised || runMode == Unoptimised) {
		t.settings.BuildOptions += " -cl-opt-disable"
	}
	checks()
}

// Kernel builds source with [T.Program], and creates one of its kernels. It fails the case if the build fails.
func (t *T) Kernel(source, options, name string) *cl.Kernel {
	return Must(Must(t.Program(source, options)).Kernel(name))
}
