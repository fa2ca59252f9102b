package files

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/userfile"
)

// check builds the program of a user's file, and runs the job's test (one launch, with its expected outputs) if it has
// one.
func check(t *harness.T, j userfile.Job) {
	t.Require(needs(j.Program, j.Test)...)
	headerOptions, removeHeaders, err := j.Source.Headers.Write()
	harness.Do(err)
	defer func() { harness.Do(removeHeaders()) }()

	b := newBuild(t, j, headerOptions)
	program, err := b.program()
	if j.MustNotBuild {
		t.Code("a program builds although the file expects a build failure", "", err)
		return
	}
	if err != nil {
		b.checkBuildFailure(err)
		t.Code("the program does not build", "with the options "+t.BuildOptions(b.ownOptions), err, cl.Success)
		return
	}
	switch {
	case j.Test != nil:
		newLaunch(b, b.kernel(program, j.Test.Kernel, j.Test.Place)).run()
	case j.Kernel != "":
		b.kernel(program, j.Kernel, j.Path)
	}
	if j.Test == nil || len(j.Test.Out) == 0 {
		t.Right(1) // every call succeeded, which is all that the file asks for
	}
}
