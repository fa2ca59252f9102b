package spirv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"clconform/internal/text/plain"
)

// NoModule says why there is no module, which is never the driver's fault.
type NoModule struct{ Reason error }

// NoModulePrefix begins the text of every [NoModule].
const NoModulePrefix = "there is no SPIR-V module: "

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
	own       string // the user's, in place of clang
	clang     clang
	validator string // empty if there is none
}

// timeLimit is for all the programs that make one module.
const timeLimit = 2 * time.Minute

// Find takes the user's program, or with "" looks on PATH. The error is a [*NoModule].
func Find(own string) (f FrontEnd, err error) {
	f.validator, _ = exec.LookPath("spirv-val")
	if f.own = own; own == "" {
		f.clang, err = findClang()
	}
	if err != nil {
		return f, &NoModule{err}
	}
	return f, nil
}

// Validates tells whether the modules go through spirv-val.
func (f FrontEnd) Validates() bool { return f.validator != "" }

// Compile gives the job's module, from the cache if it is there. The error is a [*NoModule].
func (f FrontEnd) Compile(j Job) ([]byte, error) {
	entry := f.entry(j)
	if module := entry.read(); j.Target.fit(module) == nil {
		return module, nil
	}
	module, err := f.make(j)
	if err != nil {
		return nil, &NoModule{err}
	}
	entry.write(module)
	return module, nil
}

// The files of a scratch folder.
const sourceFile, moduleFile = "kernel.cl", "kernel.spv"

func (f FrontEnd) make(j Job) ([]byte, error) {
	dir, err := os.MkdirTemp("", "clconform-spirv-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, sourceFile), []byte(j.Source), 0o600); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	run := func(program string, args ...string) error {
		return runIn(ctx, dir, j.Target.environment(), program, args)
	}

	if f.own != "" {
		err = run(f.own, slices.Concat([]string{sourceFile, moduleFile}, j.Arguments())...)
	} else {
		err = f.clang.compile(run, j)
	}
	if err != nil {
		return nil, err
	}
	module, err := os.ReadFile(filepath.Join(dir, moduleFile))
	if err != nil {
		return nil, errors.New("the front end wrote no file")
	}
	if err := j.Target.fit(module); err != nil {
		return nil, err
	}
	if f.Validates() {
		err = run(f.validator, moduleFile)
	}
	return module, err
}

var (
	identifier = regexp.MustCompile(`^\w+$`)
	// frontEndOption matches what bears on the source's meaning, with its value. The other options are the driver's.
	frontEndOption = regexp.MustCompile(`(?:^|\s)(-[DI]\s*\S+|-cl-std=\S+)`)
	errorLine      = regexp.MustCompile(`(?im)^.*(error|invalid|unsupported).*$`)
)

// Arguments are what a front end is told besides the files, in clang's form.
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

// runner runs a program in the scratch folder. Its error has the program's first complaint.
type runner func(program string, args ...string) error

func runIn(ctx context.Context, dir string, environment []string, program string, args []string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, append(os.Environ(), environment...), time.Second
	output, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	complaint := cmp.Or(errorLine.FindString(string(output)), strings.TrimSpace(string(output)), cmp.Or(ctx.Err(), err).Error())
	return fmt.Errorf("%s: %s", filepath.Base(program), complaint)
}
