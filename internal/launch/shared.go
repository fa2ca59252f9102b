package launch

import (
	"slices"
	"strings"

	"clconform/ckw"
	"clconform/harness"
	"clconform/reference/tile"
)

// Among builds the kernel of own in one program with those of other cases, which saves each of them a build. all has
// own too, and its kernels must have different names and need no build option. The returned function runs a job of
// own's kernel; see [Execute].
//
// If the program does not build because of another kernel, own is built alone, so that only the other case fails.
func Among(t *harness.T, own *tile.Program, all []*tile.Program, m harness.BuildMode) func(Job) [][]byte {
	var sources []string
	for _, p := range all {
		k := harness.Must(ckw.Emit(p))
		if meets(t.Device(), append(languageNeeds(p), buildNeeds(p, k)...)) {
			sources = append(sources, k.Source)
		}
	}
	kernel := harness.Must(ckw.Emit(own))
	t.Require(append(languageNeeds(own), buildNeeds(own, kernel)...)...)
	isRefused := func(source string) bool {
		_, err := t.ProgramAs(m, source, "")
		return err != nil
	}
	program, err := t.ProgramAs(m, strings.Join(sources, "\n"), "")
	if err != nil && slices.ContainsFunc(sources, isRefused) {
		program, err = t.ProgramAs(m, kernel.Source, "")
	}
	return func(j Job) [][]byte {
		j.Program = own
		t.Require(j.needs()...)
		SaveForShrinking(t, j, m)
		harness.Do(err)
		return Execute(t, program, kernel, j)
	}
}
