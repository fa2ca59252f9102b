package spec_test

import (
	"fmt"
	"log"
	"os"
	"testing"

	"clconform/harness/spec"
	"clconform/suites/images"
)

// A package runs a suite under Ginkgo by declaring these two functions as TestMain and TestSuite in a test file.
func Example() {
	testMain := func(m *testing.M) { spec.Main(m, images.Suite) }
	testSuite := func(t *testing.T) { spec.Run(t, images.Suite) }
	_, _ = testMain, testSuite
}

func ExampleFiles() {
	if err := os.Setenv("CLCONFORM_FILES", "/src/kernels:/src/bugs/reduction.cl"); err != nil {
		log.Fatal(err)
	}
	defer os.Unsetenv("CLCONFORM_FILES")

	fmt.Println(spec.Files())
	// Output: [/src/kernels /src/bugs/reduction.cl]
}
