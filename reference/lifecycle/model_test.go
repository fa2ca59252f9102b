package lifecycle_test

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	. "clconform/reference/lifecycle"
)

func source(s Source) Call             { return Call{Op: FromSource, Source: s} }
func on(op Op, of ID) Call             { return Call{Op: op, Of: of} }
func variant(op Op, of ID, n int) Call { return Call{Op: op, Of: of, Variant: n} }
func brokenBuild(of ID) Call           { return Call{Op: Build, Of: of, Broken: true} }
func kernel(of ID, name string) Call   { return Call{Op: CreateKernel, Of: of, Name: name} }
func queryFirst(q Query) Call          { return Call{Op: QueryProgram, Of: 1, Query: q} }
func linking(op Op, inputs ...ID) Call { return Call{Op: op, Inputs: inputs} }
func then(a []Call, b ...Call) []Call  { return slices.Concat(a, b) }

// play numbers the calls from 1, and gives the result of the last. All the others must be accepted.
func play(g *WithT, calls []Call) (Result, error) {
	var m Model
	last := len(calls) - 1
	for i, call := range calls[:last] {
		g.Expect(m.Add(ID(i+1), call)).Error().To(Succeed(), "call %d", i+1)
	}
	return m.Add(ID(last+1), calls[last])
}

var (
	built      = []Call{source(Whole), variant(Build, 1, 1)}
	withKernel = then(built, kernel(1, First))
	cloned     = then(withKernel, on(Clone, 3))
	compiled   = []Call{source(Kernels), source(Function), variant(Compile, 1, 1), variant(Compile, 2, 2)}
)

func TestTheErrorThatIsDue(t *testing.T) {
	for name, c := range map[string]struct {
		calls []Call
		want  Code
	}{
		"a kernel before a build":   {[]Call{source(Whole), kernel(1, First)}, InvalidProgramExecutable},
		"a kernel of an object":     {then(compiled, kernel(1, First)), InvalidProgramExecutable},
		"names after a failure":     {then(built[:1], brokenBuild(1), queryFirst(Names)), InvalidProgramExecutable},
		"a kernel of this variant":  {then(built, kernel(1, Odd)), Success},
		"a kernel of an old build":  {then(built, variant(Build, 1, 2), kernel(1, Odd)), InvalidKernelName},
		"a broken build":            {then(built, brokenBuild(1)), BuildFailure},
		"a build with a kernel":     {then(withKernel, on(Build, 1)), InvalidOperation},
		"a compile with a kernel":   {then(withKernel, on(Compile, 1)), InvalidOperation},
		"a build after its release": {then(withKernel, on(ReleaseKernel, 3), on(Build, 1)), Success},
		"a build with no kernel":    {[]Call{source(Whole), kernel(1, First), on(Build, 1)}, Success},
		"a build with a clone":      {then(cloned, on(ReleaseKernel, 3), on(Build, 1)), InvalidOperation},
		"a released program":        {then(withKernel, on(ReleaseProgram, 1), on(SetArgument, 3)), Success},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(play(g, c.calls)).To(HaveField("Code", c.want))
		})
	}
}

func TestTheCallsThatAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		calls []Call
		want  error
	}{
		"a kernel after a failure":      {then(built, brokenBuild(1), kernel(1, First)), ErrUnspecified},
		"the type after a failure":      {then(built, brokenBuild(1), queryFirst(BinaryType)), ErrUnspecified},
		"a kernel of an unbuilt binary": {then(built, on(FromBinary, 1), kernel(3, First)), ErrUnspecified},
		"the status after a refusal":    {then(withKernel, on(Build, 1), queryFirst(BuildStatus)), ErrUnspecified},
		"the log of a build":            {then(built, queryFirst(BuildLog)), ErrUnspecified},
		"an undefined function":         {then(compiled, linking(Link, 1)), ErrUnspecified},
		"a library of a binary":         {then(compiled, on(FromBinary, 1), linking(LinkLibrary, 5)), ErrUnspecified},
		"a function defined twice":      {then(compiled, linking(Link, 1, 2, 2)), ErrInvalid},
		"a link of an executable":       {then(built, linking(Link, 1)), ErrInvalid},
		"a build of a linked program":   {then(compiled, linking(Link, 1, 2), on(Build, 5)), ErrInvalid},
		"a binary before a build":       {[]Call{source(Whole), on(FromBinary, 1)}, ErrInvalid},
		"a released program":            {then(built, on(ReleaseProgram, 1), queryFirst(Context)), ErrInvalid},
		"a released context":            {[]Call{{Op: ReleaseContext}, source(Whole)}, ErrInvalid},
		"a program for a kernel":        {then(built, on(Clone, 1)), ErrInvalid},
		"an unknown call":               {then(built, on("bake", 1)), ErrInvalid},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			_, err := play(g, c.calls)
			g.Expect(err).To(MatchError(c.want))
		})
	}
}

func TestAKernelHasTheCodeOfTheBuildsThatItCameFrom(t *testing.T) {
	for name, c := range map[string]struct {
		calls []Call
		want  byte // the kernels' variant + 4 * the function's + 16 * the kernel's number
	}{
		"a build":         {then(built, kernel(1, Second)), 1 + 4*1 + 16},
		"a rebuild":       {then(built, variant(Build, 1, 2), kernel(1, First)), 2 + 4*2},
		"a refused build": {then(withKernel, variant(Build, 1, 2), kernel(1, First)), 1 + 4*1},
		"a link":          {then(compiled, linking(Link, 2, 1), variant(Compile, 2, 3), kernel(5, First)), 1 + 4*2},
		"a library":       {then(compiled, linking(LinkLibrary, 2), linking(Link, 5, 1), kernel(6, Odd)), 1 + 4*2 + 32},
		"a binary":        {then(built, on(FromBinary, 1), on(Build, 1), on(Build, 3), kernel(3, First)), 1 + 4*1},
		"a constant": {
			[]Call{{Op: FromIL}, variant(Specialise, 1, 3), on(Build, 1), variant(Specialise, 1, 2), kernel(1, First)},
			3,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(play(g, c.calls)).To(HaveField("Kernel.Addend", c.want))
		})
	}
}

func anyCall(t *rapid.T, m *Model) Call {
	program := rapid.SampledFrom(append(m.Programs(), 0)).Draw(t, "program")
	other := rapid.SampledFrom(append(m.Programs(), 0)).Draw(t, "other")
	k := rapid.SampledFrom(append(m.Kernels(), 0)).Draw(t, "kernel")
	n := rapid.IntRange(0, Variants-1).Draw(t, "variant")
	return rapid.SampledFrom([]Call{
		variant(Build, program, n), kernel(program, First), source(Whole), source(Kernels), source(Function),
		variant(Compile, program, n), brokenBuild(program), on(FromBinary, program), linking(Link, program, other),
		on(Clone, k), on(ReleaseKernel, k), on(RetainKernel, k), on(ReleaseProgram, program),
	}).Draw(t, "call")
}

// No call may change the executable of a program that has kernels. So a new kernel has the code of the older ones.
func TestKernelsOfOneProgramHaveTheSameCode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var m Model
		for id := ID(1); id <= 60; id++ {
			_, _ = m.Add(id, anyCall(t, &m)) // what it refuses is left out
			addends := map[ID]byte{}
			for _, id := range m.Kernels() {
				k, _ := m.Kernel(id)
				if addend, seen := addends[k.Program]; seen && addend != k.Addend {
					t.Fatalf("kernel %d differs from another of program %d", id, k.Program)
				}
				addends[k.Program] = k.Addend
			}
		}
	})
}

func Example() {
	var m Model
	for i, call := range []Call{
		{Op: FromSource, Source: Whole},
		{Op: Build, Of: 1, Variant: 1},
		{Op: CreateKernel, Of: 1, Name: First},
		{Op: Build, Of: 1, Variant: 2},
	} {
		result, _ := m.Add(ID(i+1), call)
		fmt.Printf("%s: %q, kernels %v\n", call.Op, result.Code, result.Program.Kernels())
	}
	// Output:
	// from_source: "", kernels []
	// build: "", kernels [first second odd]
	// create_kernel: "", kernels [first second odd]
	// build: "invalid_operation", kernels [first second odd]
}
