package transport

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clconform/internal/isolate/system"
	"clconform/internal/isolate/worker"
)

// loader stands for the drivers of an OpenCL.dll that does not find them as Khronos's does, such as Wine's.
const loader = "OpenCL.dll"

// findDrivers looks where Khronos's ICD loader does.
func findDrivers(file string) (found Drivers, err error) {
	if file != "" {
		library, err := libraryOf(file)
		if err != nil {
			return found, fmt.Errorf("%w: %w", err, ErrDriverFile)
		}
		return Drivers{Libraries: []string{library}}, nil
	}
	for _, library := range append(filepath.SplitList(os.Getenv("OCL_ICD_FILENAMES")), system.InstalledDrivers()...) {
		if library != "" && !slices.ContainsFunc(found.Libraries, isSameAs(library)) {
			found.Libraries = append(found.Libraries, located(library))
		}
	}
	if found.Libraries == nil {
		found.Libraries = []string{loader}
	}
	return found, nil
}

// libraryOf gives the library that an .icd file names, or the library itself.
func libraryOf(file string) (string, error) {
	if !strings.EqualFold(filepath.Ext(file), ".icd") {
		if _, err := os.Stat(file); err == nil {
			return filepath.Abs(file)
		} else if filepath.Base(file) != file {
			return "", err
		}
		return file, nil // Windows will search for it
	}
	library, _, err := readICD(file)
	if err != nil {
		return "", err
	}
	return located(library), nil
}

// located makes a path absolute, and leaves a name that Windows will search for.
func located(library string) string {
	if filepath.Base(library) == library {
		return library
	}
	return absolute(library)
}

// isSameAs tells whether two names stand for one library. One without a folder is taken to be in the system's.
func isSameAs(library string) func(string) bool {
	stat := func(name string) os.FileInfo {
		if filepath.Base(name) == name {
			name = filepath.Join(os.Getenv("SystemRoot"), "System32", name)
		}
		info, _ := os.Stat(name) // nil is the same as no other file
		return info
	}
	return func(other string) bool {
		return strings.EqualFold(located(library), located(other)) || os.SameFile(stat(library), stat(other))
	}
}

// showOnly gives the variables with which a worker's ICD loader loads one driver and no other.
func showOnly(library string) []string {
	if strings.EqualFold(filepath.Base(library), loader) {
		return nil
	}
	var others []string
	for _, other := range slices.DeleteFunc(system.InstalledDrivers(), isSameAs(library)) {
		others = append(others, filepath.Clean(other))
	}
	return []string{"OCL_ICD_FILENAMES=" + library, worker.OtherDriversEnv + "=" + strings.Join(others, ";")}
}
