package harness

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"clconform/harness/cl"
	"clconform/reports"
)

// T is a running case. It is not safe for concurrent use. The OpenCL objects that a case or subcase creates are
// released when it ends.
type T struct {
	session  *Session
	c        Case
	settings Settings

	subcase  string
	random   *rand.Rand
	lists    int                 // the calls of Inputs and Arbitrary so far, if Settings.Cut is set
	advisory bool                // failures are only warnings; see Advise
	export   func(Check) *Export // see Exporting

	relaxed            bool // the run's options have relaxed the arithmetic of one of the case's programs
	despiteRelaxations bool // see DespiteRelaxations

	checks, wrong, warned int64  // how many checks were made, failed, and gave a warning
	reported              *Check // the first failure, or else the first warning
	failures              failures
	lowClaim              cl.Param // the latest query used whose answer is below its minimum
	skips                 int
	skipped               string // the reason for the first skip
	bug, hang             string // an error in the suite; the cause of a build's known hang
	unusable              error  // why the user's file for this case cannot be used
	outcome               Outcome
}

// Name is the case's name.
func (t *T) Name() string { return t.c.Name }

// Settings gives the run's settings.
func (t *T) Settings() Settings { return t.settings }

// CL is the context that all cases in this process share.
func (t *T) CL() *cl.Context { return t.session.context }

// Device is the device under test.
func (t *T) Device() *cl.Device { return t.session.device }

// OnSYCLDevice tells whether the device under test is one that a SYCL implementation lists. [T.CL] and [T.Device] are
// nil then. Only a case with the label [SYCL] needs to ask.
func (t *T) OnSYCLDevice() bool { return t.session.runtime == syclRuntime{} }

// Rand is seeded by the run's seed, the case's name and the subcase's.
func (t *T) Rand() *rand.Rand {
	if t.random == nil {
		key := sha256.Sum256(fmt.Appendf(nil, "%d %s %s", t.settings.Seed, t.c.Name, t.subcase))
		t.random = rand.New(rand.NewPCG(cl.Uint(key[:8]), cl.Uint(key[8:16])))
	}
	return t.random
}

// Random gives size random bytes from Rand, and marks them as [T.Arbitrary].
func (t *T) Random(size int) []byte {
	b := make([]byte, size+7)
	source := rand.NewPCG(t.Rand().Uint64(), t.Rand().Uint64())
	for i := 0; i < size; i += 8 {
		binary.LittleEndian.PutUint64(b[i:], source.Uint64())
	}
	t.Arbitrary(b[:size])
	return b[:size:size]
}

// OneOf picks one of the choices at random, each as likely as the others. Pass it [T.Rand].
func OneOf[V any](r *rand.Rand, choices ...V) V { return choices[r.IntN(len(choices))] }

// Sub runs a subcase, with its own random data and objects. A refused call or a skip ends only the subcase, and a
// reproducer (a C program that shows a fault) runs only the subcase that failed. Subcases cannot be nested. If they do
// not depend on the device, declare them in [Test.Subcases] instead.
func (t *T) Sub(name string, run func()) {
	if t.subcase != "" {
		panic("subcase " + name + " is nested in " + t.subcase)
	}
	if !t.Wants(name) {
		return
	}
	random := t.random
	t.enter(name, nil)
	skips := t.skips
	t.guard(run)
	if t.skips == skips {
		t.outcome.Result.Subcases++
	}
	t.enter("", random)
}

func (t *T) enter(subcase string, random *rand.Rand) {
	t.subcase, t.random = subcase, random
	if t.session.observer != nil {
		t.session.observer.Entered(subcase)
	}
}

// Wants tells whether Sub would run the subcase. Use it to avoid preparing subcases that will not run.
func (t *T) Wants(subcase string) bool {
	return t.settings.Subcase == "" || t.settings.Subcase == subcase
}

type (
	// These panic values end a case because the device lacks a feature, or because the host lacks a tool.
	skip     string
	hostSkip string
)

// Skip ends the case or subcase because the device does not claim the feature. If the case has already checked
// something, its result is that of its checks, and not a skip.
func (t *T) Skip(feature string) { panic(skip(reports.NotClaimed + feature)) }

// SkipWithout ends the case because the host lacks a tool, such as a SYCL compiler.
func (t *T) SkipWithout(tool string) { panic(hostSkip("there is no " + tool)) }

// Unusable ends the case because the user's file is at fault, and neither the driver nor the suite.
func (t *T) Unusable(why error) {
	t.unusable = why
	panic(ended{})
}

// Require skips unless all the needs are met. Needs are about OpenCL devices: on a SYCL device, the case's program
// asks for aspects instead.
func (t *T) Require(needs ...Need) {
	for _, need := range needs {
		if !t.session.runtime.meets(need) {
			t.Skip(need.Feature)
		}
	}
}

// refusal is the panic value with which [Do] ends a case.
type refusal struct{ error }

// Do ends the case or subcase if err is not nil. If the driver refused a call, the result is a failure. Any other error
// is an error in the suite.
func Do(err error) {
	if err != nil {
		panic(refusal{err})
	}
}

// Must is [Do] for a call that also returns a value.
func Must[V any](v V, err error) V {
	Do(err)
	return v
}

// Right counts n values that the test found acceptable.
func (t *T) Right(n int) { t.checks += int64(n) }

// Wrong counts a value that the test found unacceptable. It calls explain only for the first such value in a subcase.
func (t *T) Wrong(explain func() Check) { t.WrongBy("", explain) }

// WrongBy is [T.Wrong] for a test that can fail for several causes. It calls explain for the first failure of each
// cause in each subcase, so that a known failure in the baseline cannot hide a new one.
func (t *T) WrongBy(cause string, explain func() Check) {
	t.checks++
	if excused := t.relaxed && !t.despiteRelaxations; t.advisory || excused {
		t.warned++
		if t.warned == 1 && t.wrong == 0 {
			check := explain()
			if excused {
				check.Where = strings.TrimSpace(check.Where + "\n" + relaxedNote)
			}
			t.report(check)
		}
		return
	}
	t.wrong++
	key := failure{t.subcase, cause}
	if _, known := t.failures[key]; known {
		return
	}
	check := explain()
	t.failures[key] = kindOf(check.Got)
	if t.wrong == 1 {
		t.report(check)
	}
}

// report makes a check the one that the result's message is about.
func (t *T) report(check Check) {
	if check.Got.Holds() {
		panic("a value was refused although its check accepts it: " + check.Cause + ": " + check.Where)
	}
	if t.export != nil {
		check.Export = t.export(check)
	}
	t.outcome.Result.Harm, t.outcome.Result.Said = harmOf(check, t.c.Rule), firstBuildError(check.Got)
	// Describe the evidence now, before the case changes the memory that it points to.
	described := check
	seen, acceptable := check.Got.Describe()
	described.Got = Finding{seen, acceptable}
	t.reported, t.outcome.Subcase = &described, t.subcase
	if t.session.observer != nil {
		t.session.observer.Refused(check)
	}
}

// Check counts one comparison, and tells whether it passed.
func (t *T) Check(c Check) bool {
	if c.Got.Holds() {
		t.Right(1)
		return true
	}
	t.WrongBy(c.Cause, func() Check { return c })
	return false
}

// Equal compares values bit for bit. where describes the value at an index.
func (t *T) Equal(cause string, s Scalar, seen, want []byte, where func(i int) string) bool {
	size := s.Size()
	if len(seen) != len(want) || len(want)%size != 0 {
		panic(fmt.Sprintf("%s: cannot compare %d bytes with %d as %v", cause, len(seen), len(want), s))
	}
	if bytes.Equal(seen, want) {
		t.Right(len(want) / size)
		return true
	}
	for at := 0; at < len(want); at += size {
		got, expected := seen[at:at+size], want[at:at+size]
		if bytes.Equal(got, expected) {
			t.Right(1)
			continue
		}
		t.WrongBy(cause, func() Check {
			values := Values{Scalar: s, Seen: got, Want: [][]Range{{Bits(cl.Uint(expected))}}}
			return Check{Cause: cause, Where: where(at / size), Got: values}
		})
	}
	return false
}

// Code compares the error of the call just made with the acceptable codes. If none is listed, any error is acceptable.
func (t *T) Code(cause, where string, err error, want ...cl.Code) bool {
	refused, ok := errors.AsType[*cl.Error](err)
	if !ok {
		Do(err)
	}
	var holds bool
	t.DespiteRelaxations(func() { holds = t.Check(Check{Cause: cause, Where: where, Got: Status{refused, want}}) })
	return holds
}

// Advise runs checks whose failures are only warnings. An error passed to [Do] or [Must] is still a failure.
func (t *T) Advise(run func()) {
	defer func(outer bool) { t.advisory = outer }(t.advisory)
	t.advisory = true
	run()
}

// Exporting runs checks of work that was done outside OpenCL. If one of them fails, export makes its [Export].
func (t *T) Exporting(export func(Check) *Export, run func()) {
	defer func(outer func(Check) *Export) { t.export = outer }(t.export)
	t.export = export
	run()
}

// Failed tells whether a check has failed so far.
func (t *T) Failed() bool { return t.wrong > 0 }

// Stop ends the case or subcase, after a failure that leaves nothing more to check.
func (t *T) Stop() { panic(ended{}) }

// Spoil asks for a new worker process after this case, because the driver may have damaged this one's memory.
func (t *T) Spoil() { t.outcome.Spoiled = true }

// Note records a measured fact for the report.
func (t *T) Note(key, value string) {
	if t.outcome.Result.Facts == nil {
		t.outcome.Result.Facts = map[string]string{}
	}
	t.outcome.Result.Facts[key] = value
}

// Attach adds a file, such as "seen.png", to the outcome. Pictures are worth making only if Settings ask for them.
func (t *T) Attach(name string, content []byte) {
	t.outcome.Files = append(t.outcome.Files, File{name, content})
}

// Measured records a benchmark's figure. It is dropped if a check fails.
func (t *T) Measured(figure reports.Figure, median time.Duration) {
	t.outcome.Result.Figure, t.outcome.Result.Seconds = figure, median.Seconds()
}
