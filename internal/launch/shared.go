package launch

import (
	"slices"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tile"
)

// Shared is the kernels of several cases. They are built in as few programs as possible, which saves each case a build.
type Shared struct {
	programs []*tile.Program
	kernels  []*ckw.Kernel
	builds   []*sharedBuild // without the kernels that the device cannot build
}

// Share writes the kernels of the programs, which must have different names.
func Share(d *cl.Device, programs []*tile.Program) *Shared {
	s := &Shared{programs: programs}
	for _, p := range programs {
		k := harness.Must(ckw.Emit(p))
		s.kernels = append(s.kernels, k)
		if meets(d, append(languageNeeds(p), buildNeeds(p, k)...)) {
			s.builds = join(s.builds, d, p, k)
		}
	}
	return s
}

// Runner builds the kernel with the number own, and returns a function that runs a job of it; see [Execute].
//
// If the program does not build because of another kernel, this one is built alone, so that only the other case fails.
func (s *Shared) Runner(t *harness.T, own int, m harness.BuildMode) func(Job) [][]byte {
	p, kernel := s.programs[own], s.kernels[own]
	t.Require(append(languageNeeds(p), buildNeeds(p, kernel)...)...)
	shared := s.builds[slices.IndexFunc(s.builds, func(b *sharedBuild) bool {
		return slices.Contains(b.kernels, kernel)
	})]
	isRefused := func(k *ckw.Kernel) bool {
		_, err := t.ProgramAs(m, k.Source, shared.options)
		return err != nil
	}
	program, err := t.ProgramAs(m, shared.source, shared.options)
	if err != nil && slices.ContainsFunc(shared.kernels, isRefused) {
		program, err = t.ProgramAs(m, kernel.Source, shared.options)
	}
	return func(j Job) [][]byte {
		j.Program = p
		t.Require(j.needs()...)
		SaveForShrinking(t, j, m)
		harness.Do(err)
		return Execute(t, program, kernel, j)
	}
}

// Check is the function [Check] for a job of the kernel with the number own.
func (s *Shared) Check(t *harness.T, own int, j Job, m harness.BuildMode) {
	j.Program = s.programs[own]
	t.Require(j.needs()...)
	if seesPadding(j.Program) && buildLayoutQueries(t, m, s.programs...).padsMore(t, j.Program) {
		return
	}
	want := Expect(t, j)
	SaveForShrinking(t, j, m) // before the build, which may crash
	Compare(t, j, want, s.Runner(t, own, m)(j))
}
