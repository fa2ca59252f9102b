// Package kept makes cases of the fuzzer's findings.
package kept

import (
	"embed"
	"strings"

	"clconform/harness"
)

// Findings is a folder "regressions" of programs, as `clconform fuzz` saves them, that some driver got wrong.
type Findings struct{ embed.FS }

// Params has each one's name. Those that begin with "hang_" cost some driver a whole time limit, and are not quick.
func (f Findings) Params() harness.Params[string] {
	var names []string
	for _, file := range harness.Must(f.ReadDir("regressions")) {
		names = append(names, strings.TrimSuffix(file.Name(), ".json"))
	}
	return harness.Each("", names...).QuickAmong(func(name string) bool { return !strings.HasPrefix(name, "hang_") })
}

// Saved is the program of a name.
func (f Findings) Saved(name string) []byte {
	return harness.Must(f.ReadFile("regressions/" + name + ".json"))
}
