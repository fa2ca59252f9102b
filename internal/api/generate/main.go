// Generate writes the table of the OpenCL API, the constants of the packages cl and constants, and the types of package
// prototype. It runs in the folder internal/api.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

// release is the tag of github.com/KhronosGroup/OpenCL-Headers that the table is made from.
const release = "v2026.05.29"

// pinnedHeaders are the files of that release that are read, with their SHA-256 sums.
var pinnedHeaders = []struct{ path, sum string }{
	{"CL/cl.h", "16d09614cd7eef73b4094089cc4ce2af777181d3ffe9613473fb6d552234a4d1"},
	{"CL/cl_ext.h", "fe8916fd98b739cbc47ecab387bee2d258fa939c1bd2e10415c6f8f8b7055968"},
}

func main() {
	folder := flag.String("headers", "", "a checkout of OpenCL-Headers "+release)
	flag.Parse()
	if err := generate(*folder); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func generate(folder string) error {
	h := newHeaders()
	for _, header := range pinnedHeaders {
		path := filepath.Join(folder, header.path)
		text, err := os.ReadFile(path)
		if err != nil {
			return fmt.Errorf("%w: set OPENCL_HEADERS to a checkout of OpenCL-Headers %s", err, release)
		}
		if fmt.Sprintf("%x", sha256.Sum256(text)) != header.sum {
			return fmt.Errorf("%s is not from OpenCL-Headers %s", path, release)
		}
		h.parse(string(text))
	}
	additions, err := os.ReadFile("additions.h")
	if err != nil {
		return err
	}
	h.parse(string(additions))
	return errors.Join(
		write("table.go", h),
		write("prototype/prototypes.go", h),
		write("constants/other_constants.go", h),
		write("../../harness/cl/constants.go", h),
	)
}
