package spec

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/remote"
	"clconform/internal/isolate/worker"
	"clconform/internal/record"
	"clconform/internal/record/render"
	"clconform/internal/run/selection"
	"clconform/internal/sycl"
	"clconform/reports"
)

// Main runs the tests or, in a worker process, serves the suite's cases. Call it from TestMain.
func Main(m *testing.M, suite harness.Suite) {
	remote.Main(version)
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
	if r != nil {
		defer r.Worker.Device.Remote.Close()
	}
	if errors.Is(err, errNoDevice) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	selected, err := selection.Query{Profile: profile}.Select(suite.Cases())
	if err != nil {
		t.Fatal(err)
	}
	r.Suite = suite
	w := isolate.NewWorker(r.Worker)
	defer w.Close()
	for _, cases := range selection.ByProgram(selected.Cases) {
		ginkgo.Describe("", ginkgo.Ordered, ginkgo.ContinueOnFailure, func() {
			for _, c := range cases {
				ginkgo.It(c.Name, ginkgo.Label(selection.Labels(c)...), func(ctx ginkgo.SpecContext) {
					rows, err := r.Case(ctx, w, c)
					expect(rows, err)
					row := rows[len(rows)-1]
					if r.Settings.SYCLCompiler != "" && sycl.CompilerIsBroken(row.HostLacks) {
						ginkgo.Fail("CLCONFORM_SYCL_COMPILER: " + row.HostLacks)
					}
					report(row)
				})
			}
		})
	}
	ginkgo.AfterSuite(func(ctx ginkgo.SpecContext) { expect(r.Exit(ctx, w.End(ctx))) })
	gomega.RegisterFailHandler(ginkgo.Fail)
	name, _, _ := strings.Cut(selected.Cases[0].Name, "/")
	ginkgo.RunSpecs(t, name+" on "+r.Worker.Device.Identity().String())
}

// expect fails the spec if a result is unexpected. If several cases share a kernel and that kernel fails, the first of
// their specs fails.
func expect(rows []record.Row, err error) {
	ginkgo.GinkgoHelper()
	for _, row := range rows {
		if row.Verdict.Unexpected() {
			ginkgo.Fail(fmt.Sprintf("%s: %s\n%s", row.Name, render.Headline(&row), row.Message))
		}
	}
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
}

// report reports an expected result in the same way as `clconform report --format junit`.
func report(row record.Row) {
	switch {
	case row.Status == reports.Skip:
		ginkgo.Skip(row.Message)
	case row.Verdict == reports.Known:
		ginkgo.Skip(render.Headline(&row))
	case row.Status != reports.Pass:
		ginkgo.AddReportEntry(string(row.Status), row.Message, ginkgo.ReportEntryVisibilityFailureOrVerbose)
	}
}
