package kernelwriter

import (
	"embed"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/programs"
	"clconform/suites/internal/sycl"
	"clconform/suites/internal/syclkernel"
)

// This file chooses the cases of sycl/kernel among the kernels of this suite. A C++ compiler needs far longer for a
// kernel than a driver does, so where this suite crosses parameters, these cases mostly take them in rotation.

var (
	vectorRule   = sycl.Rule("Vector types")
	languageRule = syclkernel.Rule
)

var syclTests = []struct {
	name  string
	rule  harness.Rule
	cases func() []syclCase
}{
	{"op/elementwise", vectorRule, elementwiseInSYCL},
	{"op/constant", vectorRule, constantInSYCL},
	{"op/divisor", vectorRule, divisorInSYCL},
	{"op/broadcast", vectorRule, broadcastInSYCL},
	{"op/matmul", vectorRule, matMulInSYCL},
	{"cast/convert", sycl.Rule("Rounding modes"), castInSYCL},
	{"control/branch", languageRule, branchInSYCL},
	{"control/flow", languageRule, flowInSYCL},
	{"control/barrier", sycl.Rule("Barriers and fences"), barrierInSYCL},
	{"control/nest", sycl.Rule("Barriers and fences"), nestInSYCL},
	{"language/helper", languageRule, helperInSYCL},
	{"language/layout", languageRule, layoutInSYCL},
	{"language/pointer", languageRule, pointerInSYCL},
	{"language/argument", sycl.Rule("Rules for parameter passing to kernels"), argumentInSYCL},
	{"language/atomic", sycl.Rule("Atomic references"), atomicInSYCL},
	{"language/async_copy", sycl.Rule("device_event class"), copyInSYCL},
	{"memory", vectorRule, accessInSYCL},
	{"operator", languageRule, operatorInSYCL},
	{"random/regression", languageRule, regressionInSYCL},
}

var memories = []ckw.Memory{ckw.Buffers, ckw.USM}

// inTurn gives the cases buffers and USM in turn, and names that parameter.
func inTurn(cases []syclCase) []syclCase {
	for i := range cases {
		cases[i].memory = memories[i%len(memories)]
		cases[i].params += fmt.Sprint("/memory=", cases[i].memory)
	}
	return cases
}

// buildOfType divides the heaviest tests between two builds.
func buildOfType(t tile.Type) string {
	if t.IsInteger() && t.Size() <= 4 {
		return "narrow integers"
	}
	return "operations"
}

func (o operation) inSYCL(build string, quick bool, job func(syclRun, *rand.Rand) launch.Job) syclCase {
	params := fmt.Sprintf("op=%v/type=%v", o.op, o.typ)
	return syclCase{params: params, build: build, quick: quick, types: []tile.Type{o.typ}, job: job}
}

func eachOperation(types []tile.Type, caseOf func(operation) syclCase) (cases []syclCase) {
	for _, typ := range types {
		for _, op := range operationsOn(typ) {
			cases = append(cases, caseOf(operation{op: op, typ: typ}))
		}
	}
	return cases
}

func elementwiseInSYCL() []syclCase {
	return eachOperation(tile.Types(), func(o operation) syclCase {
		quick := o.typ == tile.Int16 || o.typ == tile.Float
		job := func(run syclRun, r *rand.Rand) launch.Job {
			return operation{o.op, o.typ, true}.elementwiseJob(r, run.Model())
		}
		of := func(syclRun) family[operation] { return o.atEveryWidth() }
		return inFamily(o.inSYCL(buildOfType(o.typ), quick, job), "elementwise "+o.typ.String(), o, of)
	})
}

func constantInSYCL() []syclCase {
	return eachOperation([]tile.Type{tile.Uint8, tile.Int32, tile.Uint64, tile.Float}, func(o operation) syclCase {
		job := func(run syclRun, _ *rand.Rand) launch.Job { return o.literalsJob(run.seed, run.Model()) }
		of := func(run syclRun) family[operation] { return o.onLiterals(run.seed, run.Model()) }
		return inFamily(o.inSYCL(buildOfType(o.typ), o.typ == tile.Float, job), "constant "+o.typ.String(), o, of)
	})
}

func broadcastInSYCL() (cases []syclCase) {
	for _, o := range quickBroadcasts {
		cases = append(cases, o.inSYCL("operations", o.typ == tile.Int16, func(run syclRun, r *rand.Rand) launch.Job {
			job := o.broadcastJob(r, run.Model())
			job.Program = o.broadcastKernel()
			return job
		}))
	}
	return cases
}

// eachType returns a case for each type, of which that of quick is in the quick profile.
func eachType(
	types []tile.Type, quick tile.Type, build string, job func(syclRun, *rand.Rand, tile.Type) launch.Job,
) (cases []syclCase) {
	for _, typ := range types {
		cases = append(cases, syclCase{
			params: fmt.Sprint("type=", typ), build: build, quick: typ == quick, types: []tile.Type{typ},
			job: func(run syclRun, r *rand.Rand) launch.Job { return job(run, r, typ) },
		})
	}
	return cases
}

func divisorInSYCL() []syclCase {
	return eachType(integerTypes, tile.Int32, "operations", func(_ syclRun, r *rand.Rand, typ tile.Type) launch.Job {
		job := divisorJob(r, typ)
		job.Program = divisorKernel(typ)
		return job
	})
}

func matMulInSYCL() []syclCase {
	floats := []tile.Type{tile.Half, tile.Float, tile.Double}
	return eachType(floats, tile.Float, "operations", func(_ syclRun, r *rand.Rand, typ tile.Type) launch.Job {
		return product{typ, 2}.job(r)
	})
}

func branchInSYCL() []syclCase {
	return eachType(numberTypes, tile.Float, "control", func(run syclRun, r *rand.Rand, typ tile.Type) launch.Job {
		job := branchJob(r, run.Model(), typ)
		job.Program = branchKernel(typ)
		return job
	})
}

// castInSYCL has each conversion at one width.
func castInSYCL() (cases []syclCase) {
	for _, from := range tile.Types() {
		for _, c := range conversionsFrom(from, true, func(tile.Type) bool { return true }) {
			one := syclCase{
				params: fmt.Sprintf("from=%v/to=%v/saturate=%v/rounding=%v/width=%d",
					c.from, c.to, c.saturate, c.rounding, c.width),
				build: "casts", quick: from == tile.Int32 || from == tile.Float, types: []tile.Type{c.from, c.to},
				job: func(run syclRun, r *rand.Rand) launch.Job { return c.job(r, run.Model()) },
			}
			of := func(run syclRun) family[conversion] { return c.family(run.Supports) }
			cases = append(cases, inFamily(one, "cast "+from.String(), c, of))
		}
	}
	return cases
}

// inSYCL returns the case of a scenario.
func (c scenario) inSYCL(params, build string, quick bool, local group) syclCase {
	return syclCase{params: params, build: build, quick: quick, job: func(_ syclRun, r *rand.Rand) launch.Job {
		input := make([]byte, 64*local.items())
		for i := range input {
			input[i] = byte(r.Uint32())
		}
		return c.job(input, r, local)
	}}
}

// scenariosInSYCL has each scenario in two shapes of work-group, one with buffers and one with USM. The quick profile
// takes them in turn.
func scenariosInSYCL(scenarios []scenario, groups [2]group) (cases []syclCase) {
	for i, s := range scenarios {
		for n, local := range groups {
			cases = append(cases, s.inSYCL(fmt.Sprint(s, "/group=", local), "control", n == i%2, local))
		}
	}
	return inTurn(cases)
}

func flowInSYCL() []syclCase {
	withoutRaw := slices.DeleteFunc(slices.Clone(flows), func(s scenario) bool { return s.name == "raw" })
	return scenariosInSYCL(withoutRaw, [2]group{{4, 3, 2}, {37, 1, 1}})
}

func barrierInSYCL() []syclCase { return scenariosInSYCL(barriers, [2]group{{8, 5, 3}, {37, 1, 1}}) }

// nestInSYCL has each outer level with each leaf. The other parameters are in rotation.
func nestInSYCL() (cases []syclCase) {
	for i, outer := range levels {
		for j, leaf := range leaves {
			var valid []nest
			for _, inner := range levels {
				for _, guard := range guards {
					n := nest{outer: outer, inner: inner, leaf: leaf, guard: guard, around: betweenBarriers}
					if n.valid() {
						valid = append(valid, n)
					}
				}
			}
			if len(valid) == 0 {
				continue
			}
			n := valid[(7*i+5*j)%len(valid)]
			params := fmt.Sprintf("outer=%v/inner=%v/leaf=%v/guard=%v", n.outer, n.inner, n.leaf, n.guard)
			cases = append(cases, n.scenario().inSYCL(params, "control", i == j+2, unevenGroup))
		}
	}
	return inTurn(cases)
}

func helperInSYCL() (cases []syclCase) {
	for _, use := range helperUses {
		for _, inlining := range inlinings {
			s := scenario{use.name, func(s hashKernel) { use.write(s, inlining.Inlining) }}
			params := fmt.Sprint(use, "/inlining=", inlining)
			cases = append(cases, s.inSYCL(params, "language", inlining.Inlining == tile.NoInline, unevenGroup))
		}
	}
	return inTurn(cases)
}

// layoutInSYCL has each compound as an argument, in its location of the suite's quick profile, and in one more.
func layoutInSYCL() (cases []syclCase) {
	for i, c := range compounds {
		for j, in := range locations {
			isArgument, isChosen := in.name == "argument", in.name == quickLocations[c.name]
			isInTurn, canBePassed := j == i%len(locations), !c.overAligned() && c.name != "half"
			if isArgument && !canBePassed || !isArgument && !isChosen && !isInTurn {
				continue
			}
			s := scenario{c.name, placement{compound: c, location: in}.write}
			cases = append(cases, s.inSYCL(fmt.Sprint(c, "/in=", in), "language", isChosen, unevenGroup))
		}
	}
	return inTurn(cases)
}

func pointerInSYCL() (cases []syclCase) {
	for i, into := range locations {
		for _, generic := range []bool{false, true} {
			if !generic || into.space != tile.ConstantSpace {
				s := scenario{"pointer", indirection{location: into, generic: generic}.write}
				params := fmt.Sprint("into=", into, "/generic=", generic)
				cases = append(cases, s.inSYCL(params, "language", generic && i%2 == 0, unevenGroup))
			}
		}
	}
	return inTurn(cases)
}

func argumentInSYCL() (cases []syclCase) {
	for _, typ := range argumentTypes {
		cases = append(cases, passing(typ).inSYCL(fmt.Sprint("type=", typ), "language", typ == tile.Int16, unevenGroup))
	}
	return cases
}

// atomicInSYCL has the scopes work_group and device, which stand for the old functions and for those of C11.
func atomicInSYCL() (cases []syclCase) {
	for i, typ := range []tile.Type{tile.Int32, tile.Uint32, tile.Int64, tile.Uint64} {
		for j, c := range []counting{
			{style: oldStyle, space: tile.GlobalSpace}, {style: c11, space: tile.GlobalSpace},
			{style: c11, space: tile.LocalSpace},
		} {
			c.typ = typ
			acrossGroups, scope := c.style == c11 && c.space == tile.GlobalSpace, "work_group"
			if acrossGroups {
				scope = "device"
			}
			s := scenario{"atomic", func(s hashKernel) {
				c.updatePerItem(s)
				c.updateShared(s, acrossGroups)
			}}
			params := fmt.Sprintf("type=%v/in=%v/scope=%v", typ, c.space, scope)
			cases = append(cases, s.inSYCL(params, "language", i == j, unevenGroup))
		}
	}
	return inTurn(cases)
}

func copyInSYCL() (cases []syclCase) {
	for i, typ := range numberTypes {
		c := copying{typ, tile.Widths()[i%len(tile.Widths())], []group{unevenGroup, {4, 3, 2}, {1, 1, 1}}[i%3]}
		params := fmt.Sprintf("type=%v/width=%d/group=%v", c.typ, c.width, c.group)
		cases = append(cases, scenario{"copy", c.write}.inSYCL(params, "language", typ == tile.Int16, c.group))
	}
	return inTurn(cases)
}

// accessInSYCL has a load and a store of each type at two widths, in one kernel.
func accessInSYCL() (cases []syclCase) {
	for i, typ := range numberTypes {
		for n, memory := range memories {
			turn := i + 3*n
			s := tensorConfig{buffer, typ, tile.Widths()[turn%len(tile.Widths())], layout(i % 2), border((i/2 + n) % 3)}
			rows, leftover := addressing((turn+i/3)%3), (s.width-1-i/6+s.width)%s.width
			moves := []move{{tile.Load, rows, leftover}, {tile.Store, rows, leftover}}
			of := func(syclRun) family[move] {
				f := transfer{s, moves[0]}.family()
				f.members = moves
				return f
			}
			for _, m := range moves {
				c := syclCase{
					params: fmt.Sprintf("%v/type=%v/width=%d/layout=%v/border=%v/rows=%v/leftover=%d/memory=%v",
						m.op, typ, s.width, s.layout, s.border, rows, leftover, memory),
					build: "memory", quick: typ == tile.Int16, memory: memory, types: []tile.Type{typ},
					job: func(_ syclRun, r *rand.Rand) launch.Job { return s.job(r, m) },
				}
				cases = append(cases, inFamily(c, fmt.Sprint("memory ", s), m, of))
			}
		}
	}
	return cases
}

func operatorInSYCL() (cases []syclCase) {
	for i, l := range layers {
		for j, typ := range []tile.Type{tile.Float, tile.Half} {
			n := network{l, typ, buffer, []int{3, 9, 14, 20}[(i+j)%4]}
			cases = append(cases, syclCase{
				params: fmt.Sprintf("%v/type=%v/channels=%d/memory=%v", l, typ, n.channels, memories[(i+j)%2]),
				build:  "memory", quick: typ == tile.Float && i < 2, memory: memories[(i+j)%2], want: n.byLoops,
				job: func(_ syclRun, r *rand.Rand) launch.Job { return harness.Must(n.job(r)) },
			})
		}
	}
	return cases
}

// syclRegressionFiles holds programs that `clconform fuzz --target sycl` has found.
//
//go:embed sycl_regressions/*.json
var syclRegressionFiles embed.FS

// quickRegressions are the programs of OpenCL C's regressions that some SYCL implementation gets wrong too.
var quickRegressions = []string{
	"branch_before_barrier_in_loop", "float_stepped_by_group", "float_stepped_in_loop", "max_across_barrier",
	"negation_across_barrier", "pointer_to_one_of_two_arrays", "struct_through_helper_with_barrier",
	"untaken_barrier_in_helper",
}

// regressionInSYCL has the programs that some implementation got wrong, except those with images, and those that hang.
func regressionInSYCL() (cases []syclCase) {
	for _, folder := range []embed.FS{regressionFiles, syclRegressionFiles} {
		for _, file := range harness.Must(fs.Glob(folder, "*/*.json")) {
			name := strings.TrimSuffix(path.Base(file), ".json")
			if strings.HasPrefix(name, "hang_") || strings.Contains(name, "image") {
				continue
			}
			cases = append(cases, syclCase{
				params: name, build: "memory",
				quick: folder == syclRegressionFiles || slices.Contains(quickRegressions, name),
				job: func(syclRun, *rand.Rand) launch.Job {
					return harness.Must(programs.InSYCL(harness.Must(folder.ReadFile(file))))
				},
			})
		}
	}
	return cases
}

// SYCLFuzzTarget is [FuzzTarget] for SYCL.
func SYCLFuzzTarget() fuzz.Target { return programs.SYCL{} }

// randomInSYCL runs random programs in the spellings of generator 3.
var randomInSYCL = harness.Test[int]{
	Name: "sycl/kernel/random/programs", Rule: languageRule, Patience: sycl.TimeFactor,
	Params:  harness.Each("batch", fuzz.BatchNumbers(syclBatches)...).QuickOnly(func(n int) bool { return n == 0 }),
	Program: func(n int) string { return fmt.Sprint("sycl kernel random ", n == 0) },
	Run: func(t *harness.T, n int) {
		first := t.Settings().Seed * syclBatches * batchSize
		seeds := fuzz.Batch{Generator: 3, First: first + uint64(n)*batchSize, Count: batchSize}
		if n > 0 {
			seeds.Built = fuzz.Seeds{First: first + batchSize, Count: (syclBatches - 1) * batchSize}
		}
		programs.SYCL{Cached: true}.CheckSeeds(t, seeds)
	},
}

const syclBatches = 6
