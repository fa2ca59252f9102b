package sharedtests

import (
	"io/fs"
	"strings"

	"clconform/harness"
	"clconform/internal/fuzz"
)

// Regressions is a folder named "regressions" of programs that some driver got wrong, as `clconform fuzz` saved them.
type Regressions struct {
	Files  fs.FS
	Target fuzz.Target
}

// Params lists the name of each program. A program whose name begins with "hang_" hangs on some driver until the time
// limit, so it is not in the quick profile.
func (r Regressions) Params() harness.Params[string] {
	var names []string
	for _, file := range harness.Must(fs.ReadDir(r.Files, "regressions")) {
		names = append(names, strings.TrimSuffix(file.Name(), ".json"))
	}
	return harness.Each("", names...).QuickOnly(func(name string) bool { return !strings.HasPrefix(name, "hang_") })
}

// Check runs the saved program with that name, and compares its results with the expected ones.
func (r Regressions) Check(t *harness.T, name string) {
	fuzz.CheckSavedFile(t, r.Target, harness.Must(fs.ReadFile(r.Files, "regressions/"+name+".json")))
}
