package transport

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const nvidiaLibrary = "libnvidia-opencl.so.1"

// errNotForLoaders marks an .icd file whose meaning is clear, but which no ICD loader can use.
var errNotForLoaders = errors.New(
	"so no ICD loader finds the driver: make the library's name its only line, ending in LF")

// findDrivers reads the .icd files as the ICD loader does.
func findDrivers(file string) (Drivers, error) {
	if file == "" {
		return installed(), nil
	}
	library, err := libraryOf(file)
	found := Drivers{Libraries: []string{library}}
	if errors.Is(err, errNotForLoaders) { // the user has named the file, so it is used anyway
		found.Broken = []string{err.Error()}
	} else if err != nil {
		return Drivers{}, fmt.Errorf("%w: %w", err, ErrDriverFile)
	}
	return found, nil
}

// libraryOf gives the library that an .icd file names, or the library itself.
// It also gives the library together with errNotForLoaders.
func libraryOf(file string) (string, error) {
	if !strings.EqualFold(filepath.Ext(file), ".icd") {
		if _, err := os.Stat(file); err == nil {
			return filepath.Abs(file)
		} else if strings.Contains(file, "/") {
			return "", err
		}
		return file, nil // the dynamic linker will search for it
	}
	library, raw, err := readICD(file)
	if err != nil {
		return "", err
	}
	// Loaders take the whole file as the name, except for one final line feed.
	switch content := strings.TrimSuffix(string(raw), "\n"); {
	case strings.Contains(content, "\r"):
		err = fmt.Errorf("%s has a carriage return (CRLF line endings), %w", file, errNotForLoaders)
	case content != library:
		const problem = "has a byte order mark, spaces or other lines beside the library"
		err = fmt.Errorf("%s %s, %w", file, problem, errNotForLoaders)
	}
	if strings.Contains(library, "/") {
		library = absolute(library)
	}
	return library, err
}

// installed lists the driver libraries that the ICD loader would find.
func installed() (found Drivers) {
	system := cmp.Or(os.Getenv("OPENCL_VENDOR_PATH"), vendorsFolder(runtime.GOOS))
	vendors := cmp.Or(os.Getenv("OCL_ICD_VENDORS"), system)
	files := filepath.SplitList(os.Getenv("OCL_ICD_FILENAMES"))
	if entries, err := os.ReadDir(vendors); err == nil {
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ".icd") {
				files = append(files, filepath.Join(vendors, entry.Name()))
			}
		}
	} else if _, err := os.Stat(filepath.Join(system, vendors)); err == nil {
		files = append(files, filepath.Join(system, vendors))
	} else if vendors != system {
		files = append(files, vendors)
	}
	for _, file := range files {
		switch library, err := libraryOf(file); {
		case errors.Is(err, errNotForLoaders):
			found.Broken = append(found.Broken, err.Error())
		case err != nil:
			found.Notes = append(found.Notes, err.Error())
		case library != "" && !slices.Contains(found.Libraries, library):
			found.Libraries = append(found.Libraries, library)
		}
	}
	if runtime.GOOS == "android" && found.Libraries == nil {
		found.Libraries = androidDriver("/")
	}
	isNVIDIA := func(library string) bool { return strings.Contains(library, "libnvidia-opencl") }
	if !slices.ContainsFunc(found.Libraries, isNVIDIA) && present(nvidiaLibrary) {
		note := "NVIDIA's driver is installed, but no .icd file lists it: add --driver " + nvidiaLibrary
		found.Notes = append(found.Notes, note)
	}
	return found
}

// present tells whether the dynamic linker would find a library, without loading it.
func present(library string) bool {
	for _, dir := range append(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), "/usr/lib64", "/usr/lib") {
		if _, err := os.Stat(filepath.Join(dir, library)); err == nil {
			return true
		}
	}
	cache, _ := os.ReadFile("/etc/ld.so.cache")
	return bytes.Contains(cache, []byte(library+"\x00"))
}
