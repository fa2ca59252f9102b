package files_test

import (
	"os"
	"testing"

	_ "github.com/onsi/ginkgo/v2"

	"clconform/harness"
	"clconform/harness/spec"
	"clconform/suites/files"
)

func TestMain(m *testing.M) { spec.Main(m, harness.Suite{files.Served}) }

// TestSuite runs the files of CLCONFORM_FILES, or else our examples of the format.
func TestSuite(t *testing.T) {
	if spec.Files() == nil {
		t.Setenv("CLCONFORM_FILES", "testdata")
	}
	suite, err := files.LoadFor(harness.Settings{BuildOptions: os.Getenv("CLCONFORM_BUILD_OPTIONS")}, spec.Files()...)
	if err != nil {
		t.Fatal(err)
	}
	spec.Run(t, suite)
}
