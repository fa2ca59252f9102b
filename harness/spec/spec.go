// Package spec runs a suite under Ginkgo, through the same runner as the clconform command. Only tests import it:
//
//	import _ "github.com/onsi/ginkgo/v2" // the ginkgo command knows a suite by this import
//
//	func TestMain(m *testing.M)  { spec.Main(m, images.Suite) }
//	func TestSuite(t *testing.T) { spec.Run(t, images.Suite) }
//
// These environment variables stand for the command's flags: CLCONFORM_DEVICE, CLCONFORM_DRIVER, CLCONFORM_PROFILE,
// CLCONFORM_SEED, CLCONFORM_TIMEOUT, CLCONFORM_BASELINE, CLCONFORM_FLAKES, CLCONFORM_SKIPS, CLCONFORM_BUILD,
// CLCONFORM_BUILD_OPTIONS, CLCONFORM_SPIRV_COMPILER and CLCONFORM_SYCL_COMPILER. For CLCONFORM_FILES see [Files].
// A relative file name is looked for from the package's folder upwards. Without a device the suite is skipped, unless CI is set or a
// device or driver was named.
package spec

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	"github.com/onsi/gomega/gcustom"
	"github.com/onsi/gomega/types"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/worker"
	"clconform/internal/record"
	"clconform/internal/run/selection"
	"clconform/reports"
)

// Main runs the tests, or serves as their worker. Call it from TestMain.
func Main(m *testing.M, suite harness.Suite) {
	worker.Main(suite)
	os.Exit(m.Run())
}

// Run runs the suite's cases as specs, each with its case's name and labels.
func Run(t *testing.T, suite harness.Suite) {
	t.Helper()
	if err := suite.Validate(); err != nil {
		t.Fatal(err)
	}
	r, profile, err := configure(t.Context())
	if errors.Is(err, errNoDevice) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	selected, err := selection.Query{Profile: profile}.Select(suite.Cases())
	if err != nil {
		t.Fatal(err)
	}
	w := isolate.NewWorker(r.Worker)
	defer w.Close()
	for _, batch := range selection.Batches(selected.Cases) {
		ginkgo.Describe("", ginkgo.Ordered, ginkgo.ContinueOnFailure, func() {
			for _, c := range batch {
				ginkgo.It(c.Name, ginkgo.Label(selection.Labels(c)...), func(ctx ginkgo.SpecContext) {
					row, err := r.Case(ctx, w, c)
					gomega.Expect(row).To(beExpected())
					gomega.Expect(err).NotTo(gomega.HaveOccurred())
					switch {
					case row.Status == reports.Skip:
						ginkgo.Skip(row.Message)
					case row.Verdict == reports.Known: // as in the JUnit of `clconform report`
						ginkgo.Skip(fmt.Sprintf("known %s: %s", row.Status, row.Cause))
					case row.Status != reports.Pass:
						ginkgo.AddReportEntry(string(row.Status), row.Message, ginkgo.ReportEntryVisibilityFailureOrVerbose)
					}
				})
			}
		})
	}
	gomega.RegisterFailHandler(ginkgo.Fail)
	name, _, _ := strings.Cut(selected.Cases[0].Name, "/")
	ginkgo.RunSpecs(t, name+" on "+r.Worker.Device.Identity().String())
}

// beExpected matches a result that the baseline allows.
func beExpected() types.GomegaMatcher {
	return gcustom.MakeMatcher(func(row record.Row) (bool, error) { return !row.Verdict.Unexpected(), nil }).
		WithTemplate("{{.Actual.Status}}{{index .Data .Actual.Verdict}}{{.Actual.Change}}: {{.Actual.Message}}", map[reports.Verdict]string{
			reports.Fixed:   ", though the baseline lists it",
			reports.Changed: ", but ",
		})
}
