package transport

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"clconform/internal/isolate/worker"
)

// absolute keeps a path's meaning in a worker (the child process that runs a driver), which has another current folder.
func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil && path != "" {
		return whole
	}
	return path
}

// pathVariables always hold paths. So do variables whose names end in _DIR, _HOME or _PATH. The value of any other
// variable is a path if it starts with ./ or ../.
var pathVariables = []string{"PATH", "TMPDIR"}

// LayersVariable lists the layers that the ICD loader puts in front of a driver.
const LayersVariable = "OPENCL_LAYERS"

// libraryVariables list libraries. An entry is a path only if it contains a slash.
var libraryVariables = []string{"LD_PRELOAD", LayersVariable}

// environment is [Environment] with the worker's driver in it.
func environment(folder worker.Folder) []string {
	return append(Environment(), worker.Env+"="+string(folder), "OCL_ICD_VENDORS="+folder.Vendors())
}

// Environment is the environment that local workers get: ours, with relative paths made absolute.
func Environment() (variables []string) {
	const separator = string(os.PathListSeparator)
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if canonicalName(name) == "OCL_ICD_FILENAMES" || name == "PWD" {
			continue
		}
		parts := strings.Split(value, separator)
		for i, part := range parts {
			if !filepath.IsAbs(part) && isPath(canonicalName(name), filepath.ToSlash(part)) {
				parts[i] = absolute(part)
			}
		}
		variables = append(variables, name+"="+strings.Join(parts, separator))
	}
	return variables
}

func isPath(variable, value string) bool {
	endsIn := func(suffix string) bool { return strings.HasSuffix(variable, suffix) }
	_, err := strconv.ParseBool(value)
	isSwitch := err == nil
	switch {
	case isSwitch || strings.HasPrefix(value, "$"): // as in FAST_PATH=1, and $ORIGIN
		return false
	case slices.Contains(libraryVariables, variable):
		return strings.Contains(value, "/")
	case slices.Contains(pathVariables, variable) || endsIn("_DIR") || endsIn("_HOME") || endsIn("_PATH"):
		return true
	}
	return strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../")
}
