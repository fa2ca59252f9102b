package files

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/spirv"
	"clconform/internal/userfile"
	"clconform/internal/userfile/csource"
	"clconform/suites/files/internal/mistake"
)

// This file builds a user's program. If the build fails, it decides with clang's help whether the file or the driver is
// at fault. A job is the file's content as a worker process gets it. t.Unusable ends the case as an error of the file.

// build is a file's program on one device.
type build struct {
	userfile.Job
	t          *harness.T
	ownOptions string           // the file's options, and those that we add for it
	options    []csource.Option // the run's options, followed by ownOptions
}

// newBuild prepares a job's build. headerOptions are the -I options for the folder that holds the job's headers.
func newBuild(t *harness.T, j userfile.Job, headerOptions string) *build {
	words := []string{j.Source.Options, headerOptions}
	chosen := j.KeepsLanguage || strings.Contains(j.Source.Options+t.Settings().BuildOptions, "-cl-std")
	if v := j.Language(t.Device()); !chosen && v > 100 { // there is no option for 1.0
		words = append(words, languageOption+"CL"+v.String())
	}
	if j.Binary == nil && j.Test != nil {
		words = append(words, "-cl-kernel-arg-info")
	}
	ownOptions := strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " ")
	b := &build{Job: j, t: t, ownOptions: ownOptions}
	b.options, _ = csource.ParseOptions(t.BuildOptions(b.ownOptions)) // both parts have been parsed before
	return b
}

func (b *build) program() (*cl.Program, error) {
	if b.IsModule {
		program := harness.Must(b.t.CL().IL(b.Binary))
		return program, program.Build(b.t.BuildOptions(b.ownOptions))
	}
	if b.Binary != nil {
		return b.t.CL().BuildBinary(b.Binary, b.t.BuildOptions(b.ownOptions))
	}
	return b.t.Program(b.Source.Source, b.ownOptions)
}

// inspect runs clang on the program's source, followed by the text in more.
func (b *build) inspect(more string, arguments ...string) spirv.Inspection {
	if b.Binary != nil {
		return spirv.Inspection{}
	}
	arguments = append(csource.ForClang(b.options), arguments...)
	return harness.Must(spirv.Inspect(b.t.Device(), b.Source.Source+more, arguments))
}

// checkBuildFailure ends the case if the build failed because of the file or the device's features, and not because of
// a driver fault.
func (b *build) checkBuildFailure(err error) {
	if refused, ok := errors.AsType[*cl.Error](err); ok {
		b.checkOptions()
		b.checkSource(b.inspect(""), refused.Log)
	} else if _, ok := errors.AsType[*spirv.NoModule](err); ok {
		b.checkOptions()
		b.checkWithoutModule(err.Error())
	}
}

// checkWithoutModule handles a source that the SPIR-V front end (the host's compiler from OpenCL C to SPIR-V) could not
// compile. That is either a mistake in the file or a limit of the front end. The driver may support more than clang
// does, so it is asked to build the source too.
func (b *build) checkWithoutModule(frontEndLog string) {
	clang := b.inspect("")
	if len(clang.Errors)+len(clang.Undefined)+len(b.Source.Missing) == 0 {
		return
	}
	if !harness.Compiler().Met(b.t.Device()) {
		b.checkSource(clang, frontEndLog)
		return
	}
	_, err := b.t.CL().Build(b.Source.Source, b.t.BuildOptions(b.ownOptions))
	if refused, ok := errors.AsType[*cl.Error](err); ok {
		b.checkSource(clang, refused.Log)
	}
}

// checkSource ends the case with an error if clang and the driver's log show a mistake in the source.
func (b *build) checkSource(clang spirv.Inspection, log string) {
	if !clang.Compiles {
		b.t.Require(extensionNeeds(b.OptionalExtensions)...)
	}
	failure := mistake.BuildFailure{
		Program: b.Source, Log: log, Extensions: b.t.Device().Extensions, Required: b.DeviceExtensions,
	}
	found, ok := failure.InSource(clang)
	if !ok {
		return
	}
	if b.IsIncluded {
		b.t.SkipWithout("whole program in this file, which another one includes")
	}
	b.t.Unusable(fmt.Errorf("%s: %s", b.Place(found.File, found.Line), found.Message))
}

// kernel creates a kernel of the program. place is where the file names it.
func (b *build) kernel(program *cl.Program, name, place string) *cl.Kernel {
	kernel, err := program.Kernel(name)
	if refused, ok := errors.AsType[*cl.Error](err); ok && refused.Code == cl.InvalidKernelName {
		clang := b.inspect("")
		if _, exists := clang.Kernels[name]; clang.Compiles && !exists {
			b.t.Unusable(noKernel(place, name))
		}
	}
	return harness.Must(kernel, err)
}

func noKernel(place, name string) error {
	return fmt.Errorf("%s: the program has no kernel %q", place, name)
}
