package repro

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/reports"
)

func TestATitleIsInTheDriversTerms(t *testing.T) {
	const (
		madSat = "kernelwriter/builtin/mad_sat/type=long/width=1/form=plain"
		pown   = "kernelwriter/builtin/pown/type=float/width=4/form=plain"
		mask   = "subgroup/function/ballot/get_sub_group_eq_mask/type=uint4/setting=helper/group=101"
		write  = "images/write/edge/2d/order=srgba/type=unorm_int8/values=nan/color=natural"
		read   = "images/transfer/read/2d/order=a/pitch=both"
		batch  = "kernelwriter/builtin/batch/abs/type=char/width=1/form=plain"
	)
	for _, c := range []struct {
		name              string
		status            reports.Status
		cause, said, want string
	}{
		{madSat, reports.Fail, "wrong result from mad_sat", "", "mad_sat(long) gives a wrong result"},
		{pown, reports.Fail, "pown exceeds the limit on its error", "", "pown(float4) exceeds its ULP limit"},
		{
			pown, reports.Fail, "a valid program does not build", "undefined symbol",
			"pown(float4): a valid program does not build: undefined symbol",
		},
		{
			mask, reports.Fail, "wrong result from the ballot functions", "",
			"get_sub_group_eq_mask(uint4) gives a wrong result",
		},
		{write, reports.Fail, "wrong texel stored", "", "write_image to CL_sRGBA CL_UNORM_INT8: wrong texel stored"},
		{
			batch, reports.Crash, "the worker died of SIGABRT in clBuildProgram", "LLVM ERROR: Cannot emit\nmore",
			"clBuildProgram aborts: LLVM ERROR: Cannot emit",
		},
		{
			read, reports.Crash, "the worker died of SIGSEGV in clEnqueueReadImage", "SIGSEGV in copy_rect",
			"clEnqueueReadImage of a 2d image crashes with SIGSEGV, in copy_rect",
		},
		{madSat, reports.Timeout, "no answer within 1m0s in clFinish", "", "clFinish hangs on mad_sat(long)"},
		{"acme/x", reports.Warn, "the driver called exit(15) in clBuildProgram", "", "clBuildProgram calls exit(15)"},
		{"acme/x", reports.Crash, "the worker died of SIGBUS", "", "The driver crashes with SIGBUS"},
		{"acme/x", reports.Fail, "wrong sum", "", "Wrong sum"},
		{
			"commands/reject/map/empty", reports.Fail, "a bad call is accepted", "",
			"A bad call is accepted (map: empty)",
		},
		{
			reports.ExitName, reports.Crash, "the worker died of SIGABRT in exit", "",
			"The driver aborts when the process exits",
		},
	} {
		result := reports.Result{Name: c.name, Status: c.status, Cause: c.cause, Said: c.said}
		b := Bundle{Subject: Subject{Result: result}}
		NewWithT(t).Expect(b.Title()).To(Equal(c.want))
	}
}

func reportOf(t *testing.T, s Subject) string {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect((&Bundle{Subject: s}).save(dir, dir)).To(Succeed())
	text, err := os.ReadFile(filepath.Join(dir, "report.md"))
	g.Expect(err).To(Succeed())
	return string(text)
}

func TestAReportStatesTheRuleThatItsResultCites(t *testing.T) {
	g := NewWithT(t)
	citing := func(rule string) string {
		return reportOf(t, Subject{Result: reports.Result{
			Name:    "kernelwriter/builtin/pown/type=float/width=1/form=plain",
			Message: "wrong\nseen: a log\n  rule: OpenCL C, \"printf\"\nrule: " + rule,
		}})
	}
	g.Expect(citing(`OpenCL C, "Edge Case Behavior; Operators"`)).To(And(
		ContainSubstring("OpenCL_C.html#edge-case-behavior), in our words: For special arguments"),
		ContainSubstring("OpenCL_C.html#operators)"),
		ContainSubstring("In this test: pown(x, n)"),
		Not(ContainSubstring("#printf")),
	))
	g.Expect(citing(`Acme, "Widgets"`)).To(And(ContainSubstring("Widgets"), Not(ContainSubstring("## The rule"))))
}

func TestAReportHasTheDriversVariablesAndNoSecret(t *testing.T) {
	g := NewWithT(t)
	kept := []string{
		"CL_CONFIG_CPU_FORCE_PRIVATE_MEM_SIZE=1MB", "LD_LIBRARY_PATH=/opt/some/long/path/to/the/drivers/lib",
		"NEOReadDebugKeys=1", "POCL_DEBUG_LLVM_PASSES=1", "POCL_EXTRA_BUILD_FLAGS=-DA='$(false)' | `false` <b>",
	}
	environment := append([]string{
		"HOME=/hidden", "NEO4J_AUTH=hidden", "OCL_ICD_VENDORS=/hidden", "POCL_;false=hidden",
		"CUDA_API_KEY=hidden", "INTEL_LICENSE_FILE=hidden", "POCL_REMOTE_PASSWORD=hidden", "AMD_AUTH=hidden",
		"POCL_REMOTE0_PARAMETERS=tcp://user:hidden@host", "MESA_X=ghp_hidden0123456789abcdef", "GPU_X=a,token=hidden",
		"GPU_Y=hidden0123456789abcdef0123456789abcdef",
	}, kept...)
	g.Expect(driverVariables(environment)).To(Equal(kept))
	g.Expect(reportOf(t, Subject{Environment: environment})).To(And(
		Not(ContainSubstring("hidden")), ContainSubstring("\\| \\`false\\` \\<b\\>' |\n"),
	), "the table has the last as text")
}

func TestTheRunLineSetsTheVariablesAsTheyWere(t *testing.T) {
	const variable = "POCL_EXTRA_BUILD_FLAGS=-DA='$(false)' \"b\"\n`false`"
	b := Bundle{Subject: Subject{Environment: []string{variable}}, finalCheck: finalCheck{Command: "env"}}
	out, err := exec.CommandContext(t.Context(), "sh", "-c", b.Run()).Output()
	g := NewWithT(t)
	g.Expect(err).To(Succeed())
	g.Expect(string(out)).To(ContainSubstring(variable + "\n"))
}
