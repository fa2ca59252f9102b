package commands

import (
	"slices"

	"clconform/harness"
	"clconform/reference/lifecycle"
	"clconform/reference/memory"
	"clconform/suites/internal/sequences"
)

// This file tests programs, kernels and contexts over their whole life. Each case is a short sequence of calls. It runs
// on the device and on the model in reference/lifecycle, which gives each error code, each query's answer and each
// kernel's result. A build has a variant, a number that changes what the kernels compute. So a kernel's output shows
// which build produced it.

// script adds calls to a sequence. After each call that gives a program an executable, it queries that program.
type script struct {
	*sequences.Composer
	launchStep memory.Step // all launches have the same memory arguments, so a kernel gets them only once
}

// newScript starts a script in which every launch reads and changes the middle of one small buffer.
func newScript(t *harness.T) script {
	c := sequences.Compose(t.Rand(), sequences.Survey(t, false), memory.Queue{})
	return script{c, c.Use(sequences.Named("kernel_update"), c.Ready(c.Shape(memory.Buffer, small)), sequences.Inner)}
}

func (s script) call(c lifecycle.Call) lifecycle.ID {
	id := lifecycle.ID(s.Follow(memory.Step{Op: memory.ProgramCall, Call: c}, 0))
	switch {
	case c.Op == lifecycle.Link:
		s.query(lifecycle.QueryProgram, id)
	case c.Op == lifecycle.Build && !c.Broken:
		s.query(lifecycle.QueryProgram, c.Of)
	}
	return id
}

func (s script) on(op lifecycle.Op, of lifecycle.ID) lifecycle.ID {
	return s.call(lifecycle.Call{Op: op, Of: of})
}

// query makes every query of a program or a kernel.
func (s script) query(op lifecycle.Op, of lifecycle.ID) {
	queries := lifecycle.ProgramQueries
	if op == lifecycle.QueryKernel {
		queries = lifecycle.KernelQueries
	}
	for _, query := range queries {
		s.callIfSpecified(lifecycle.Call{Op: op, Of: of, Query: query})
	}
}

// callIfSpecified makes a call if the device has it, and if its result is specified in the object's state.
func (s script) callIfSpecified(c lifecycle.Call) {
	step := memory.Step{Op: memory.ProgramCall, Call: c}
	if _, err := s.Programs().Predict(0, c); err == nil && s.Supports(step) {
		s.Do(step)
	}
}

func (s script) source(source lifecycle.Source) lifecycle.ID {
	return s.call(lifecycle.Call{Op: lifecycle.FromSource, Source: source})
}

func (s script) build(program lifecycle.ID, variant int) lifecycle.ID {
	s.call(lifecycle.Call{Op: lifecycle.Build, Of: program, Variant: variant})
	return program
}

func (s script) compile(program lifecycle.ID, variant int) lifecycle.ID {
	s.call(lifecycle.Call{Op: lifecycle.Compile, Of: program, Variant: variant})
	return program
}

// fail makes a build or a compilation that must fail.
func (s script) fail(op lifecycle.Op, program lifecycle.ID) lifecycle.ID {
	s.call(lifecycle.Call{Op: op, Of: program, Broken: true})
	return program
}

func (s script) link(op lifecycle.Op, inputs ...lifecycle.ID) lifecycle.ID {
	return s.call(lifecycle.Call{Op: op, Inputs: inputs})
}

func (s script) whole(variant int) lifecycle.ID { return s.build(s.source(lifecycle.Whole), variant) }

// objects compiles the kernels, and the function that they call, as two programs.
func (s script) objects() (kernels, function lifecycle.ID) {
	return s.compile(s.source(lifecycle.Kernels), 1), s.compile(s.source(lifecycle.Function), 2)
}

// kernel creates a kernel, queries it, and sets its first argument. The call may be one that must fail.
func (s script) kernel(op lifecycle.Op, program lifecycle.ID, name string) lifecycle.ID {
	id := s.call(lifecycle.Call{Op: op, Of: program, Name: name})
	if _, exists := s.Programs().Kernel(id); exists {
		s.query(lifecycle.QueryKernel, id)
		s.on(lifecycle.SetArgument, id)
	}
	return id
}

func (s script) first(program lifecycle.ID) lifecycle.ID {
	return s.kernel(lifecycle.CreateKernel, program, lifecycle.First)
}

// launch enqueues kernels. Each changes what the one before has written, so the final content depends on them all.
func (s script) launch(kernels ...lifecycle.ID) {
	for _, kernel := range kernels {
		step := s.launchStep
		step.Using = memory.StepID(kernel)
		s.Follow(step, 0)
	}
}

// run creates a kernel, launches it and releases it.
func (s script) run(program lifecycle.ID) {
	kernel := s.first(program)
	s.launch(kernel)
	s.on(lifecycle.ReleaseKernel, kernel)
}

var programLives = []named[func(script)]{
	{"rebuild", func(s script) {
		program := s.whole(1)
		kernel := s.kernel(lifecycle.CreateKernel, program, lifecycle.Odd)
		s.launch(kernel)
		s.on(lifecycle.ReleaseKernel, kernel)
		s.build(program, 2)
		s.kernel(lifecycle.CreateKernel, program, lifecycle.Odd) // this variant lacks it
		s.run(program)
	}},
	{"rebuild_with_the_same_options", func(s script) {
		program := s.whole(1)
		s.run(program)
		s.run(s.build(program, 1))
	}},
	{"rebuild_before_any_kernel", func(s script) { s.run(s.build(s.whole(2), 3)) }},
	{"build_with_a_kernel", func(s script) {
		program := s.whole(1)
		kernel := s.first(program)
		s.build(program, 2) // both must be refused
		s.compile(program, 2)
		s.launch(kernel, s.kernel(lifecycle.CreateKernels, program, lifecycle.Odd))
	}},
	{"build_with_a_clone", func(s script) {
		program := s.whole(1)
		kernel := s.first(program)
		clone := s.on(lifecycle.Clone, kernel)
		s.on(lifecycle.ReleaseKernel, kernel)
		s.build(program, 2) // it must be refused
		s.launch(clone)
		s.on(lifecycle.ReleaseKernel, clone)
		s.run(s.build(program, 3))
	}},
	{"failed_build_then_build", func(s script) {
		program := s.source(lifecycle.Whole)
		s.fail(lifecycle.Build, program)
		s.run(s.build(program, 3))
	}},
	{"build_then_failed_build_then_build", func(s script) {
		program := s.whole(1)
		s.fail(lifecycle.Build, program)
		s.run(s.build(program, 2))
	}},
	{"failed_compile_then_link", func(s script) {
		program := s.source(lifecycle.Whole)
		s.fail(lifecycle.Compile, program)
		s.run(s.link(lifecycle.Link, s.compile(program, 1)))
	}},
	{"build_with_a_callback", func(s script) {
		program := s.source(lifecycle.Whole)
		s.call(lifecycle.Call{Op: lifecycle.Build, Of: program, Notify: true, Variant: 1})
		s.run(program)
	}},
	{"compile_with_a_callback", func(s script) {
		program := s.source(lifecycle.Whole)
		s.call(lifecycle.Call{Op: lifecycle.Compile, Of: program, Notify: true, Variant: 2})
		s.run(s.link(lifecycle.Link, program))
	}},
	{"compile_twice", func(s script) {
		s.run(s.link(lifecycle.Link, s.compile(s.compile(s.source(lifecycle.Whole), 1), 1)))
	}},
	{"compile_then_build", func(s script) { s.run(s.build(s.compile(s.source(lifecycle.Whole), 1), 2)) }},
	{"build_then_compile", func(s script) { s.run(s.link(lifecycle.Link, s.compile(s.whole(1), 2))) }},
	{"no_kernels", func(s script) {
		s.first(s.build(s.source(lifecycle.Function), 1)) // there is no such kernel
	}},
	{"recompile_after_link", func(s script) {
		kernels, function := s.objects()
		before := s.link(lifecycle.Link, kernels, function)
		after := s.link(lifecycle.Link, s.compile(function, 3), kernels)
		s.launch(s.first(before), s.first(after))
	}},
	{"library_outlives_its_inputs", func(s script) {
		kernels, function := s.objects()
		library := s.link(lifecycle.LinkLibrary, function)
		s.on(lifecycle.ReleaseProgram, function)
		program := s.link(lifecycle.Link, kernels, library)
		s.on(lifecycle.ReleaseProgram, kernels)
		s.on(lifecycle.ReleaseProgram, library)
		s.launch(s.kernel(lifecycle.CreateKernels, program, lifecycle.Second))
	}},
	{"library_linked_twice", func(s script) {
		kernels, function := s.objects()
		library := s.link(lifecycle.LinkLibrary, kernels, function)
		s.run(s.link(lifecycle.Link, library))
		s.run(s.link(lifecycle.Link, library))
	}},
	{"binary_of_each_build", func(s script) {
		program := s.whole(1)
		before := s.on(lifecycle.FromBinary, program)
		after := s.on(lifecycle.FromBinary, s.build(program, 2))
		s.on(lifecycle.ReleaseProgram, program)
		s.run(s.build(before, 0))
		s.run(s.build(after, 0))
	}},
	{"binary_after_a_launch", func(s script) {
		program := s.whole(1)
		s.run(program)
		s.launch(s.kernel(lifecycle.CreateKernel, s.build(s.on(lifecycle.FromBinary, program), 0), lifecycle.Odd))
	}},
	{"binary_built_twice", func(s script) {
		program := s.build(s.on(lifecycle.FromBinary, s.whole(1)), 0)
		s.run(program)
		s.run(s.build(program, 0))
	}},
	{"binary_of_a_binary", func(s script) {
		program := s.on(lifecycle.FromBinary, s.whole(3))
		s.run(s.build(s.on(lifecycle.FromBinary, program), 0))
		s.run(s.build(s.on(lifecycle.FromBinary, s.build(program, 0)), 0))
	}},
	{"binary_of_a_linked_program", func(s script) {
		kernels, function := s.objects()
		program := s.link(lifecycle.Link, s.on(lifecycle.FromBinary, kernels), function)
		s.run(s.build(s.on(lifecycle.FromBinary, program), 0))
	}},
	{"il_rebuild", func(s script) {
		program := s.build(s.on(lifecycle.FromIL, 0), 0)
		s.run(program)
		s.run(s.build(program, 0))
	}},
	{"il_specialised_again", func(s script) {
		program := s.on(lifecycle.FromIL, 0)
		for _, variant := range []int{1, 2} {
			s.call(lifecycle.Call{Op: lifecycle.Specialise, Of: program, Variant: variant})
			s.run(s.build(program, 0))
		}
	}},
	{"il_compile_then_link", func(s script) {
		s.run(s.link(lifecycle.Link, s.compile(s.on(lifecycle.FromIL, 0), 0)))
	}},
	{"il_binary", func(s script) {
		s.run(s.build(s.on(lifecycle.FromBinary, s.build(s.on(lifecycle.FromIL, 0), 0)), 0))
	}},
	{"clone", func(s script) {
		kernel := s.first(s.whole(0))
		early := s.on(lifecycle.Clone, kernel) // it has only the first argument
		s.launch(kernel)
		late := s.on(lifecycle.Clone, kernel)
		s.on(lifecycle.SetArgument, kernel)
		s.launch(early, late, kernel)
		s.on(lifecycle.SetArgument, late)
		second := s.on(lifecycle.Clone, late)
		s.launch(kernel)
		s.on(lifecycle.ReleaseKernel, kernel)
		s.on(lifecycle.ReleaseKernel, late)
		s.query(lifecycle.QueryKernel, second)
		s.launch(second)
	}},
	{"kernels_of_two_programs", func(s script) {
		one, other := s.whole(1), s.whole(2)
		s.launch(s.first(one), s.first(other), s.first(one), s.kernel(lifecycle.CreateKernels, other, lifecycle.Second))
	}},
	{"unload_compiler", func(s script) {
		program := s.whole(1)
		s.on(lifecycle.UnloadCompiler, 0)
		s.run(program)
		s.on(lifecycle.UnloadCompiler, 0)
		s.run(s.build(program, 2))
	}},
	{"unload_compiler_before_link", func(s script) {
		kernels, function := s.objects()
		s.on(lifecycle.UnloadCompiler, 0)
		s.run(s.link(lifecycle.Link, kernels, function))
	}},
	{"retained", func(s script) {
		s.on(lifecycle.RetainContext, 0)
		s.on(lifecycle.ReleaseContext, 0)
		program := s.source(lifecycle.Whole)
		s.on(lifecycle.RetainProgram, program)
		s.on(lifecycle.ReleaseProgram, program)
		kernel := s.first(s.build(program, 1))
		s.on(lifecycle.RetainKernel, kernel)
		s.on(lifecycle.ReleaseKernel, kernel)
		s.on(lifecycle.ReleaseProgram, program)
		s.on(lifecycle.ReleaseContext, 0)
		s.query(lifecycle.QueryKernel, kernel)
		s.launch(kernel)
	}},
	{"build_after_the_context_is_released", func(s script) {
		program := s.source(lifecycle.Whole)
		s.on(lifecycle.ReleaseContext, 0)
		s.run(s.build(program, 1))
	}},
}

// quickLives are the cases of the quick profile. Together they make most kinds of call, with few builds.
var quickLives = []string{
	"unload_compiler", "build_with_a_kernel", "failed_build_then_build", "compile_then_build",
	"library_outlives_its_inputs", "binary_of_each_build", "il_specialised_again", "clone", "retained",
}

// programLife runs each script. Its field Program differs for each case, because no two cases share a build.
var programLife = harness.Test[named[func(script)]]{
	Name: "commands/lifetime/program",
	Rule: harness.API("Program Objects"),
	Params: rows(programLives...).QuickOnly(func(row named[func(script)]) bool {
		return slices.Contains(quickLives, row.name)
	}),
	Needs:   harness.Always[named[func(script)]](harness.Compiler()),
	Program: named[func(script)].String,
	Run: func(t *harness.T, row named[func(script)]) {
		s := newScript(t)
		row.value(s)
		s.Check(t)
	},
}

// unbuiltStates make programs from which no kernel can be created yet.
var unbuiltStates = []named[func(script) lifecycle.ID]{
	{"source", func(s script) lifecycle.ID { return s.source(lifecycle.Whole) }},
	{"il", func(s script) lifecycle.ID { return s.on(lifecycle.FromIL, 0) }},
	{"failed_build", func(s script) lifecycle.ID { return s.fail(lifecycle.Build, s.source(lifecycle.Whole)) }},
	{"failed_compile", func(s script) lifecycle.ID { return s.fail(lifecycle.Compile, s.source(lifecycle.Whole)) }},
	{"failed_build_with_a_callback", func(s script) lifecycle.ID {
		program := s.source(lifecycle.Whole)
		s.call(lifecycle.Call{Op: lifecycle.Build, Of: program, Notify: true, Broken: true})
		return program
	}},
	{"compiled", func(s script) lifecycle.ID { return s.compile(s.source(lifecycle.Whole), 1) }},
	{"library", func(s script) lifecycle.ID {
		return s.link(lifecycle.LinkLibrary, s.compile(s.source(lifecycle.Whole), 1))
	}},
	{"loaded_object", func(s script) lifecycle.ID {
		return s.on(lifecycle.FromBinary, s.compile(s.source(lifecycle.Whole), 1))
	}},
	{"loaded_executable", func(s script) lifecycle.ID { return s.on(lifecycle.FromBinary, s.whole(1)) }},
}

// unbuiltProgram queries a program that has not been built, and tries to create its kernels.
var unbuiltProgram = harness.Test[named[func(script) lifecycle.ID]]{
	Name: "commands/lifetime/unbuilt",
	Rule: harness.API("Program Object Queries"),
	Params: rows(unbuiltStates...).QuickOnly(func(row named[func(script) lifecycle.ID]) bool {
		return slices.Contains([]string{"source", "il", "failed_build_with_a_callback", "compiled"}, row.name)
	}),
	Needs: harness.Always[named[func(script) lifecycle.ID]](harness.Compiler()),
	Run: func(t *harness.T, row named[func(script) lifecycle.ID]) {
		s := newScript(t)
		program := row.value(s)
		s.query(lifecycle.QueryProgram, program)
		for _, op := range []lifecycle.Op{lifecycle.CreateKernel, lifecycle.CreateKernels} {
			s.callIfSpecified(lifecycle.Call{Op: op, Of: program, Name: lifecycle.First})
		}
		s.Check(t)
	},
}
