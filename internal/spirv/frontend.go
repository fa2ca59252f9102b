package spirv

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"clconform/internal/text/headers"
	"clconform/internal/text/plain"
)

// NoModule is the error when the front end (the host's compiler from OpenCL C to SPIR-V) produces no usable module.
// That is never a fault of the driver.
type NoModule struct{ Reason error }

// NoModulePrefix begins the text of every [NoModule].
const NoModulePrefix = "there is no SPIR-V module: "

// PartialFact is a key in a result's Facts. It marks a case that ran only in part, because some of its programs had no
// module.
const PartialFact = "SPIR-V modules"

func (e *NoModule) Error() string {
	return NoModulePrefix + plain.Line(plain.Cut(e.Reason.Error(), 300))
}

// Job is one program for one device.
type Job struct {
	Target   Target
	Source   string
	Options  string // as for clBuildProgram
	Optimise bool
}

// FrontEnd is the programs that make and check modules.
type FrontEnd struct {
	custom    string // the user's front end, which replaces clang
	clang     clang
	validator string // empty if there is none
}

// Find returns the user's front end or, if custom is empty, looks for clang on PATH. The error is a [*NoModule].
func Find(custom string) (f FrontEnd, err error) {
	if Delegate != nil {
		return f, nil
	}
	f.validator, _ = exec.LookPath("spirv-val")
	f.custom = custom
	if custom == "" {
		f.clang, err = findClang()
	}
	if err != nil {
		return f, &NoModule{err}
	}
	return f, nil
}

// Validates reports whether the modules go through spirv-val.
func (f FrontEnd) Validates() bool { return f.validator != "" }

// Compile returns the job's module, from the cache if it is there. The error is a [*NoModule].
func (f FrontEnd) Compile(j Job) ([]byte, error) {
	included, err := headers.Read(j.Options)
	if err != nil {
		return nil, &NoModule{err}
	}
	if Delegate == nil {
		return f.compileWith(j, inputs{headers: included})
	}
	answer, err := ask(Question{Compile: &j, Headers: included})
	if err != nil {
		return nil, &NoModule{err}
	}
	return answer.Module, nil
}

func (f FrontEnd) compileWith(j Job, from inputs) ([]byte, error) {
	entry := f.cacheEntry(j, from)
	if module := entry.module(); j.Target.validate(module) == nil {
		return module, nil
	}
	module, err := f.make(j, from)
	if err != nil {
		return nil, &NoModule{err}
	}
	entry.write(module)
	return module, nil
}

// The files of a scratch folder.
const sourceFile, moduleFile = "kernel.cl", "kernel.spv"

func (f FrontEnd) make(j Job, from inputs) ([]byte, error) {
	dir, err := os.MkdirTemp("", "clconform-spirv-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := headers.WriteAll(dir, from.headers); err != nil {
		return nil, err
	}
	s := scratch{dir: dir, inputs: from, environment: j.Target.environment()}

	binary, err := f.translate(s, j)
	if err != nil {
		return nil, err
	}
	m, err := parse(binary)
	if err != nil {
		return nil, err
	}
	if f.custom == "" {
		m.fix()
	}
	j.Target.conform(&m)
	binary = m.bytes()
	if err := j.Target.validate(binary); err != nil || !f.Validates() {
		return binary, err
	}
	if err := s.write(moduleFile, binary); err != nil {
		return nil, err
	}
	return binary, s.run(f.validator, "--target-env", m.validatorEnvironment(), moduleFile)
}

func (f FrontEnd) translate(s scratch, j Job) ([]byte, error) {
	if err := s.write(sourceFile, []byte(j.Source)); err != nil {
		return nil, err
	}
	if f.custom != "" {
		return s.produce(moduleFile, f.custom, slices.Concat([]string{sourceFile, moduleFile}, j.Arguments())...)
	}
	return f.clang.compile(s, j)
}

var (
	identifier = regexp.MustCompile(`^\w+$`)
	// frontEndOption matches an option that affects the meaning of the source, with its value. The other options are
	// for the driver.
	frontEndOption = regexp.MustCompile(`(?:^|\s)(-[DI]\s*\S+|-cl-std=\S+)`)
)

// Arguments returns the options for the front end, in clang's syntax. They do not include the files.
func (j Job) Arguments() []string {
	level, language := "-O0", "-cl-std=CL1.2"
	if j.Optimise && !slices.Contains(strings.Fields(j.Options), "-cl-opt-disable") {
		level = "-O2"
	}
	macros := j.Target.macros()
	for _, match := range frontEndOption.FindAllStringSubmatch(j.Options, -1) {
		if option := strings.Join(strings.Fields(match[1]), ""); strings.HasPrefix(option, "-cl-std=") {
			language = option
		} else {
			macros = append(macros, option)
		}
	}
	return append([]string{level, language}, macros...)
}
