package harness

import (
	"errors"
	"slices"
	"strings"

	"clconform/harness/cl"
)

// BuildMode is a way to turn source into a program.
type BuildMode uint8

// The build modes.
const (
	Optimised   BuildMode = iota
	Unoptimised           // with -cl-opt-disable
	Reloaded              // optimised, then made anew from the program's binary
)

// BuildModes lists every mode.
func BuildModes() []BuildMode { return []BuildMode{Optimised, Unoptimised, Reloaded} }

func (m BuildMode) String() string { return [...]string{"optimised", "unoptimised", "reloaded"}[m] }

// Program builds source in the run's mode, or finds it among the worker's latest builds, failed ones included.
// It skips the case on an embedded device that has no compiler.
func (t *T) Program(source, options string) (*cl.Program, error) {
	return t.ProgramAs(t.settings.Build, source, options)
}

// ProgramAs is [T.Program] for a case that is about one mode. Every program from source is built here.
func (t *T) ProgramAs(mode BuildMode, source, options string) (*cl.Program, error) {
	if t.Device().Int(cl.DeviceCompilerAvailable) == 0 { // only the embedded profile gets this far without one
		t.Skip("a compiler")
	}
	if mode == Unoptimised {
		options = strings.TrimSpace(options + " -cl-opt-disable")
	}
	program, err := t.session.build(source, options)
	if err != nil || mode != Reloaded {
		return program, err
	}
	binary, err := program.Binary()
	if err != nil {
		return nil, err
	}
	return t.CL().BuildBinary(binary, options)
}

// Kernel makes a kernel of a cached program.
func (t *T) Kernel(source, options, name string) *cl.Kernel {
	return Must(Must(t.Program(source, options)).Kernel(name))
}

// cachedPrograms bounds the programs that a worker keeps, and so its memory.
const cachedPrograms = 48

type build struct {
	source, options string
	program         *cl.Program
	err             error
}

func (s *Session) build(source, options string) (*cl.Program, error) {
	b := build{source: source, options: options}
	i := slices.IndexFunc(s.builds, func(old build) bool { return old.options == options && old.source == source })
	if i >= 0 {
		b = s.builds[i]
		s.builds = slices.Delete(s.builds, i, i+1)
	} else {
		b.program, b.err = s.context.Build(source, options)
		if b.err == nil {
			b.program.Keep()
		}
	}
	s.builds = append(s.builds, b)
	return b.program, b.err
}

// trimBuilds runs between cases, when no program is in use.
func (s *Session) trimBuilds() (err error) {
	for len(s.builds) > cachedPrograms {
		if oldest := s.builds[0]; oldest.err == nil {
			err = errors.Join(err, oldest.program.Release())
		}
		s.builds = slices.Delete(s.builds, 0, 1)
	}
	return err
}
