package sequences

import (
	"slices"

	"clconform/harness"
	"clconform/reference/lifecycle"
	"clconform/reference/memory"
)

// This file adds random calls on programs, kernels and the context to a sequence, and launches those kernels. It draws
// calls with little regard to their objects' state. The model in reference/lifecycle refuses those that do not fit.

// mostBuilds limits the builds, compilations and links in one sequence, which take nearly all of its time.
const mostBuilds = 8

// usePrograms makes a few random calls.
func (g *generator) usePrograms() {
	if len(g.Programs().Programs()) == 0 {
		g.createProgram()
	}
	for range 4 {
		harness.OneOf(g.Rand,
			g.createProgram, g.build, g.build, g.linkPrograms,
			g.createKernel, g.createKernel, g.launch, g.launch, g.launch, g.changeKernel, g.changeKernel,
			g.query, g.query, g.query, g.countReferences,
		)()
	}
}

// call adds a call if the model accepts it. It returns the call's ID, or 0.
func (g *generator) call(c lifecycle.Call) lifecycle.ID {
	isBuild := c.Op == lifecycle.Build || c.Op == lifecycle.Compile || len(c.Inputs) > 0
	if _, err := g.Programs().Predict(0, c); err != nil || isBuild && g.builds == mostBuilds {
		return 0
	}
	id := g.queue(memory.Step{Op: memory.ProgramCall, Call: c})
	if isBuild && id != 0 {
		g.builds++
	}
	return lifecycle.ID(id)
}

// anyOf picks one of the IDs, the newest more often than the others. It gives 0 if there is none.
func (g *generator) anyOf(ids []lifecycle.ID) lifecycle.ID {
	if len(ids) == 0 {
		return 0
	}
	return harness.OneOf(g.Rand, ids[len(ids)-1], harness.OneOf(g.Rand, ids...))
}

func (g *generator) anyProgram() lifecycle.ID { return g.anyOf(g.Programs().Programs()) }
func (g *generator) anyKernel() lifecycle.ID  { return g.anyOf(g.Programs().Kernels()) }

func (g *generator) createProgram() {
	if g.builds == mostBuilds {
		return
	}
	g.call(harness.OneOf(g.Rand,
		lifecycle.Call{Op: lifecycle.FromSource, Source: lifecycle.Whole},
		lifecycle.Call{Op: lifecycle.FromSource, Source: lifecycle.Whole},
		lifecycle.Call{Op: lifecycle.FromIL},
		lifecycle.Call{Op: lifecycle.FromBinary, Of: g.anyProgram()},
		lifecycle.Call{Op: lifecycle.FromBinary, Of: g.anyProgram()},
	))
}

func (g *generator) build() {
	program := g.anyProgram()
	if !g.oneIn(4) { // otherwise the build must be refused, if the program has kernels
		g.releaseKernelsOf(program)
	}
	if g.oneIn(2) {
		g.call(lifecycle.Call{Op: lifecycle.Specialise, Of: program, Variant: g.IntN(lifecycle.Variants)})
	}
	op := harness.OneOf(g.Rand, lifecycle.Build, lifecycle.Build, lifecycle.Build, lifecycle.Compile)
	plain := lifecycle.Call{Op: op, Of: program, Notify: g.oneIn(4)}
	withMacros := plain
	withMacros.Variant, withMacros.Broken = g.IntN(lifecycle.Variants), g.oneIn(5)
	if g.call(withMacros) == 0 { // only a program from source takes macros
		g.call(plain)
	}
}

func (g *generator) releaseKernelsOf(program lifecycle.ID) {
	for _, id := range g.Programs().Kernels() {
		if kernel, _ := g.Programs().Kernel(id); kernel.Program == program {
			g.call(lifecycle.Call{Op: lifecycle.ReleaseKernel, Of: id})
		}
	}
}

// linkPrograms links one or two of the programs that exist. If they cannot be linked, it may compile two that can.
func (g *generator) linkPrograms() {
	link := lifecycle.Call{Op: harness.OneOf(g.Rand, lifecycle.Link, lifecycle.Link, lifecycle.LinkLibrary)}
	for range 8 {
		link.Inputs = slices.Compact([]lifecycle.ID{g.anyProgram(), g.anyProgram()})
		if g.call(link) != 0 {
			return
		}
	}
	if g.builds+3 > mostBuilds || g.oneIn(2) {
		return
	}
	link.Inputs = nil
	for _, source := range []lifecycle.Source{lifecycle.Kernels, lifecycle.Function} {
		program := g.call(lifecycle.Call{Op: lifecycle.FromSource, Source: source})
		g.call(lifecycle.Call{Op: lifecycle.Compile, Of: program, Variant: g.IntN(lifecycle.Variants)})
		link.Inputs = append(link.Inputs, program)
	}
	g.call(link)
}

func (g *generator) createKernel() {
	create := lifecycle.Call{
		Op: harness.OneOf(g.Rand, lifecycle.CreateKernel, lifecycle.CreateKernel, lifecycle.CreateKernels),
		Of: g.anyProgram(), Name: harness.OneOf(g.Rand, lifecycle.KernelNames...),
	}
	// Most programs have no executable at first, so only some of the calls that must fail are added.
	if result, _ := g.Programs().Predict(0, create); result.Code == lifecycle.Success || g.oneIn(8) {
		g.call(lifecycle.Call{Op: lifecycle.SetArgument, Of: g.call(create)})
	}
}

func (g *generator) changeKernel() {
	g.call(lifecycle.Call{Op: harness.OneOf(g.Rand, lifecycle.SetArgument, lifecycle.Clone), Of: g.anyKernel()})
}

// launch launches a kernel, half of the time with the memory arguments that it already has.
func (g *generator) launch() {
	kernel := memory.StepID(g.anyKernel())
	for try := 0; try < 8 && kernel != 0; try++ {
		step, ok := g.drawTransfer(Named(harness.OneOf(g.Rand, "kernel_store", "kernel_update")))
		if last := g.LastLaunch(kernel); last.ID != 0 && g.oneIn(2) {
			step, ok = memory.Step{Op: memory.Kernel, From: last.From, To: last.To, Extent: last.Extent}, true
		}
		step.Using = kernel
		takesImage := g.Object(step.From.Object).Kind.IsImage() || g.Object(step.To.Object).Kind.IsImage()
		if ok && !takesImage && g.queue(step) != 0 {
			return
		}
	}
}

func (g *generator) query() {
	call := lifecycle.Call{
		Op: lifecycle.QueryProgram, Of: g.anyProgram(), Query: harness.OneOf(g.Rand, lifecycle.ProgramQueries...),
	}
	if g.oneIn(4) {
		call = lifecycle.Call{
			Op: lifecycle.QueryKernel, Of: g.anyKernel(), Query: harness.OneOf(g.Rand, lifecycle.KernelQueries...),
		}
	}
	g.call(call)
}

// countReferences retains or releases an object, or unloads the compiler.
func (g *generator) countReferences() {
	calls := []lifecycle.Call{
		{Op: lifecycle.RetainProgram, Of: g.anyProgram()},
		{Op: lifecycle.ReleaseProgram, Of: g.anyProgram()},
		{Op: lifecycle.ReleaseProgram, Of: g.anyProgram()},
		{Op: lifecycle.RetainKernel, Of: g.anyKernel()},
		{Op: lifecycle.ReleaseKernel, Of: g.anyKernel()},
		{Op: lifecycle.UnloadCompiler},
	}
	if g.builds > mostBuilds/2 { // no program can be created once the context is released
		calls = append(calls, lifecycle.Call{Op: lifecycle.RetainContext}, lifecycle.Call{Op: lifecycle.ReleaseContext})
	}
	g.call(harness.OneOf(g.Rand, calls...))
}
