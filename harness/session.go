package harness

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"clconform/harness/cl"
	"clconform/internal/claims"
	"clconform/internal/spirv"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// Settings are what a run tells a case.
type Settings struct {
	Seed    uint64
	Subcase string // if set, the only subcase to run
	Alone   bool   // a case that shares a kernel with others (a batched case) must build its own
	// Together, if set, names the cases whose code a batched case must put into its kernel. The case is then judged
	// only by that kernel.
	Together []string
	Pictures bool // attach pictures to a failure
	// JobFile, if set, is where a case saves each generated kernel before it builds it, until one has failed.
	JobFile string
	Input   []byte // the input of a case that a command supplies, such as a fuzzer's program
	Cut     *Cut   // the inputs to keep; set while a reproducer in C is made

	Build         BuildMode // the mode of every program whose case does not choose one
	BuildOptions  string    // added to the options of every program
	SPIRVCompiler string    // the user's OpenCL C to SPIR-V compiler, or empty for the one on PATH
	SYCLCompiler  string    // as the user gave it, or empty
	SYCLFlags     string    // if set, they replace the flags that clconform knows for that compiler

	Bench      bool          // measure; otherwise a benchmark only verifies its kernels on a small size
	RowTime    time.Duration // how long to repeat a benchmark, or 0 for the default
	TunerCache string        // the file of tuned work-group sizes; empty for no tuning
}

// File is an attachment.
type File struct {
	Name    string
	Content []byte
}

// Outcome is the result of running a case.
type Outcome struct {
	Result  reports.Result
	Subcase string // the subcase that Result reports
	Files   []File
	Spoiled bool // the process should not run another case
	// Batch, if set, is a fault of the kernel that a batched case shares. Result is that of the case's own kernel.
	Batch *reports.Result
}

// Observer follows a case from inside its process.
type Observer interface {
	// Entered announces a subcase, or with "" the end of one.
	Entered(subcase string)
	// Refused announces the failed check that the result will report. After a warning, a failure may still replace it.
	Refused(Check)
}

// Session runs cases in this process, one at a time. If the driver crashes, so does the process. That is why the
// clconform command and the package spec run their sessions in child processes.
type Session struct {
	runtime  deviceRuntime
	context  *cl.Context
	device   *cl.Device
	pair     []*cl.Context              // a context with a second device; see T.Pair
	other    *cl.Context                // see T.OtherContext
	origins  map[*cl.Device]*cl.Context // where the mode Reloaded first builds its programs
	observer Observer
	builds   []build // the most recently used is last
	claims   map[cl.Param]claims.Validity
}

// NewSession starts a session on an OpenCL device. The observer may be nil.
func NewSession(context *cl.Context, observer Observer) *Session {
	s := &Session{
		context: context, device: context.Device, observer: observer,
		origins: map[*cl.Device]*cl.Context{}, claims: map[cl.Param]claims.Validity{},
	}
	s.runtime = openCLRuntime{s}
	return s
}

// NewSYCLSession starts a session on a SYCL device, where only the cases with the label [SYCL] run. The observer may be
// nil.
func NewSYCLSession(observer Observer) *Session {
	return &Session{runtime: syclRuntime{}, observer: observer}
}

// Run runs one case.
func (s *Session) Run(c Case, settings Settings) Outcome {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	start := time.Now()
	t := &T{session: s, c: c, settings: settings, failures: failures{}, advisory: c.ImplementationDefined}
	defer s.runtime.watchClaims(t)()
	t.guard(func() {
		s.runtime.admit(t)
		t.Require(c.Needs...)
		c.Run(t)
	})
	t.checkLowClaim()
	r := &t.outcome.Result
	r.Kind, r.Name, r.Checks = reports.KindCase, c.Name, t.checks
	if settings.Bench {
		r.Kind = reports.KindBench
	}
	r.Status, r.Cause, r.Message = t.verdict()
	// Symptom lists the failures for a baseline, Harm is the effect on an application, and Said is the driver's own
	// message. A Timeout here is a build that has already hung twice in other cases, so it needs no second try.
	switch r.Status {
	case reports.Fail:
		r.Wrong, r.Symptom = t.wrong, t.failures.symptom()
	case reports.Timeout:
		r.Harm, r.Said, r.Symptom, r.SecondTry = reports.Death, "", reports.Symptom(), reports.Timeout
	default:
		r.Harm, r.Said = "", ""
	}
	if r.Repeats == 0 || r.Status != reports.Pass {
		r.Figure, r.Seconds = reports.Figure{}, time.Since(start).Round(time.Microsecond).Seconds()
	}
	return t.outcome
}

// Close releases the session's programs and contexts, including the context that NewSession was given.
func (s *Session) Close() error { return s.runtime.close() }

// guard runs a case or subcase, then releases its objects.
func (t *T) guard(run func()) {
	end := t.session.runtime.scope()
	t.catch(run)
	t.catch(func() { Do(end()) })
}

// catch calls run, and records the reason if a panic ends it early.
func (t *T) catch(run func()) {
	defer func() {
		switch cause := recover().(type) {
		case nil, ended:
		case skip:
			t.skip(string(cause))
		case knownHang:
			t.hang = string(cause)
		case hostSkip:
			t.skipForHost(string(cause))
		case refusal:
			t.DespiteRelaxations(func() { t.refused(cause.error) })
		case interface{ Addr() uintptr }:
			// This is a fault at an address other than nil, and only a driver gives us raw addresses.
			t.Spoil() // the process must not run another case
			got := Finding{Seen: fmt.Sprintf("a fault at %#x", cause.Addr()), Acceptable: "no fault"}
			t.Check(Check{Cause: "mapped memory is not accessible", Got: got})
		default:
			t.bug = cmp.Or(t.bug, fmt.Sprintf("%v\n%s", cause, debug.Stack()))
		}
	}()
	run()
}

// checkLowClaim blames the device if the device reports a limit below the specification's minimum, and a case used that
// limit and then could not finish. A case does not have to work with such a limit.
func (t *T) checkLowClaim() {
	didNotFinish := t.bug != "" || t.checks == 0 && t.skipped == ""
	if t.lowClaim == 0 || !didNotFinish {
		return
	}
	t.Spoil()
	t.catch(func() {
		if !t.CheckClaim(t.lowClaim) {
			t.bug = ""
		}
	})
}

func (t *T) skip(reason string) {
	t.skips++
	t.skipped = cmp.Or(t.skipped, reason)
}

// skipForHost records a skip for a missing tool. Its reason replaces that of any other skip, because the case would
// have run on another host.
func (t *T) skipForHost(reason string) {
	t.skips++
	t.outcome.Result.HostLacks = cmp.Or(t.outcome.Result.HostLacks, reason)
	t.skipped = t.outcome.Result.HostLacks
}

const doesNotBuild = "a valid program does not build"

// refused records the error that a case has passed to [Do] or [Must].
func (t *T) refused(err error) {
	if missing, ok := errors.AsType[*spirv.NoModule](err); ok {
		t.skipForHost(missing.Error())
		return
	}
	if missing, ok := errors.AsType[cl.NotExported](err); ok {
		t.skipForHost(missing.Error())
		return
	}
	if breach, ok := errors.AsType[*cl.Breach](err); ok {
		t.Spoil()
		t.Check(Check{Cause: breach.Cause, Where: string(breach.Func), Got: Breached{breach}})
		return
	}
	refused, ok := errors.AsType[*cl.Error](err)
	if !ok {
		t.bug = cmp.Or(t.bug, err.Error())
		return
	}
	cause := fmt.Sprintf("%s refused a valid call with %v", refused.Func, refused.Code)
	switch refused.Code {
	case cl.BuildProgramFailure, cl.CompileProgramFailure, cl.LinkProgramFailure:
		cause = doesNotBuild
	}
	if mayBreakContext(refused) {
		t.Spoil()
	}
	t.WrongBy(cause, func() Check { return Check{Cause: cause, Got: Status{refused, []cl.Code{cl.Success}}} })
}

// mayBreakContext tells whether later cases could fail because of the error.
func mayBreakContext(err *cl.Error) bool {
	const firstExtensionCode = -1000
	switch err.Code {
	case cl.OutOfResources, cl.OutOfHostMemory, cl.InvalidCommandQueue, cl.ExecStatusErrorForEventsInWaitList:
		return true
	}
	return err.Func == "clFinish" || err.Code < firstExtensionCode
}

func (t *T) verdict() (status reports.Status, cause, message string) {
	switch {
	case t.unusable != nil:
		return reports.Error, reports.BadFile, plain.Text(t.unusable.Error())
	case t.bug != "":
		t.Spoil()
		return reports.Error, "a fault in the suite itself", plain.Text(t.bug)
	case t.hang != "":
		const why = "The build of this same program has hung twice in other cases, and was not tried again."
		return reports.Timeout, t.hang, fmt.Sprintf("%s\n%s\nrule: %v", t.hang, why, t.c.Rule)
	case t.wrong > 0:
		return reports.Fail, t.reported.Cause, t.explain(t.wrong)
	case t.warned > 0:
		return reports.Warn, t.reported.Cause, t.explain(t.warned)
	case t.checks > 0:
		return reports.Pass, "", ""
	case t.skipped != "":
		return reports.Skip, t.skipped, t.skipped
	}
	return reports.Error, "a fault in the suite itself", "the case checked nothing"
}

func (t *T) explain(wrong int64) string {
	c := t.reported
	seen, acceptable := c.Got.Describe()
	var b strings.Builder
	b.WriteString(c.Cause)
	for _, line := range [][2]string{
		{"subcase", t.outcome.Subcase},
		{"at", c.Where},
		{"seen", seen},
		{"acceptable", acceptable},
		{"wrong", fmt.Sprintf("%d of %d", wrong, t.checks)},
		{"failing subcases", t.failures.subcases()},
		{"rule", cmp.Or(c.Rule, t.c.Rule).String()},
	} {
		if line[1] != "" {
			fmt.Fprintf(&b, "\n%s: %s", line[0], indented(line[1]))
		}
	}
	return plain.Text(b.String())
}

// indented shortens a text, and indents its later lines to follow a label in a message.
func indented(text string) string { return strings.ReplaceAll(plain.Cut(text, 4000), "\n", "\n  ") }
