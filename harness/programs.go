package harness

import (
	"errors"
	"slices"

	"clconform/harness/cl"
	"clconform/internal/spirv"
	"clconform/internal/text/digest"
)

// This file builds a case's programs in each [BuildMode], and caches them in the worker process that runs the cases.

// cachedPrograms is how many programs a worker caches, which limits its memory.
const cachedPrograms = 48

// recipe is everything that a built program depends on.
type recipe struct {
	context         *cl.Context
	path            BuildMode // never Unoptimised, which is only an option
	options, source string
}

type build struct {
	recipe
	program *cl.Program
	err     error
}

func (t *T) cached(r recipe) (*cl.Program, error) {
	s, b := t.session, build{recipe: r}
	if i := slices.IndexFunc(s.builds, func(old build) bool { return old.recipe == r }); i >= 0 {
		b = s.builds[i]
		s.builds = slices.Delete(s.builds, i, i+1)
	} else {
		b.program, b.err = t.observedBuild(r)
		if b.err == nil {
			b.program.Keep()
		}
	}
	s.builds = append(s.builds, b)
	return b.program, b.err
}

// trimBuilds releases the least recently used programs until only keep remain. It runs between cases, when no program
// is in use.
func (s *Session) trimBuilds(keep int) (err error) {
	for len(s.builds) > keep {
		if oldest := s.builds[0]; oldest.err == nil {
			err = errors.Join(err, oldest.program.Release())
		}
		s.builds = slices.Delete(s.builds, 0, 1)
	}
	return err
}

// buildObserver is an [Observer] that knows which builds hang, as a worker does.
type buildObserver interface {
	// Build calls build, unless the build with this id is known to hang. Then it gives the cause of that hang.
	Build(id string, build func()) (hang string)
}

// knownHang is the panic value that ends a case or subcase whose build has hung in other cases.
type knownHang string

func (t *T) observedBuild(r recipe) (program *cl.Program, err error) {
	observer, ok := t.session.observer.(buildObserver)
	if !ok {
		return t.build(r)
	}
	id := digest.Of(r.path.String(), r.options, r.source).String()
	if hang := observer.Build(id, func() { program, err = t.build(r) }); hang != "" {
		panic(knownHang(hang))
	}
	return program, err
}

func (t *T) build(r recipe) (*cl.Program, error) {
	switch {
	case r.path == Reloaded:
		return t.session.reload(r)
	case r.path == Linked:
		return r.context.CompileAndLink(r.source, r.options)
	case r.path.NeedsFrontEnd():
		return t.buildModule(r)
	}
	return r.context.Build(r.source, r.options)
}

// reload builds the source in a second context, so that the one which runs the program has seen only its binary.
func (s *Session) reload(r recipe) (program *cl.Program, err error) {
	device := r.context.Device
	if s.origins[device] == nil {
		s.origins[device], err = device.Open()
		if err != nil {
			return nil, err
		}
	}
	release := s.origins[device].Scope()
	program, err = r.copyFrom(s.origins[device])
	if err := errors.Join(err, release()); err != nil {
		return nil, err
	}
	return program, program.Build(r.options)
}

func (r recipe) copyFrom(origin *cl.Context) (*cl.Program, error) {
	original, err := origin.Build(r.source, r.options)
	if err != nil {
		return nil, err
	}
	binary, err := original.Binary()
	if err != nil {
		return nil, err
	}
	return r.context.Binary(binary, nil)
}

// frontEndObserver is an [Observer] that takes part when a front end (a compiler on the host) turns OpenCL C into a
// SPIR-V module, as a worker does.
type frontEndObserver interface {
	// Translate is called in place of compile, and may call it.
	Translate(job spirv.Job, compile func(spirv.Job) ([]byte, error)) ([]byte, error)
}

func (t *T) buildModule(r recipe) (*cl.Program, error) {
	t.Require(TakesSPIRV())
	module, err := t.translate(spirv.Job{
		Target: spirv.TargetOf(r.context.Device), Source: r.source, Options: r.options, Optimise: r.path == SPIRV,
	})
	if err != nil {
		return nil, err
	}
	program, err := r.context.IL(module)
	if err == nil {
		err = program.Build(r.options)
	}
	if refused, ok := errors.AsType[*cl.Error](err); ok && refused.Code == cl.CompilerNotAvailable {
		t.Require(Compiler())
	}
	return program, err
}

func (t *T) translate(job spirv.Job) ([]byte, error) {
	frontEnd, err := spirv.Find(t.settings.SPIRVCompiler)
	if err != nil {
		return nil, err
	}
	if observer, ok := t.session.observer.(frontEndObserver); ok {
		return observer.Translate(job, frontEnd.Compile)
	}
	return frontEnd.Compile(job)
}
