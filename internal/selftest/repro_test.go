package selftest_test

import (
	"os"
	"os/exec"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/run"
)

// Each row makes a reproducer from an injected fault. The reproducer runs without the injector, and so stands for one
// that is run after the driver was fixed. It must repeat the check on its own results, and find nothing wrong.
func TestAReproducerPassesOnceItsFaultIsGone(t *testing.T) {
	driver := testdriver.Config(t, testdriver.Intel)
	for _, row := range []struct{ fault, name string }{
		{"api/null-kernel-has-another-code", "api/error/get_kernel_info/null_kernel"},
		{"api/svm-of-no-bytes-is-allocated", "api/error/svm_alloc/empty"},
		{"api/vendor-id-has-8-bytes", "api/query/device/vendor_id"},
		{"api/extension-is-listed-twice", "api/query/device/extensions_with_version"},
		{"api/kernel-name-has-no-terminator", "api/query/kernel/from_a_binary"},
		{"api/build-options-are-the-log", "api/query/program/from_il"},
		{"api/context-has-only-its-first-device", "api/sub_device/two_in_one_context"},
		{"api/native-kernel-does-not-run", "api/native_kernel/between_commands"},
		{"api/device-timer-counts-microseconds", "api/timer/nanoseconds"},
		{"api/compiler-calls-back-twice", "api/program/callback/compile"},
		{"api/threads-lose-a-launch", "api/thread/own_queues"},
		{"api/usm-has-the-wrong-size", "api/query/usm/device"},
		{"commands/second-build-is-ignored", "commands/lifetime/program/binary_of_each_build"},
		{"commands/kernels-in-program-are-miscounted", "commands/lifetime/program/build_with_a_kernel"},
		{"commands/update-of-a-recorded-kernel-is-lost", "commands/command_buffer/update/arguments/between_runs"},
		{"commands/child-of-a-child-is-lost", "commands/random/generator2/device_queues/batch=0"},
		{"commands/default-device-queue-is-not-replaced", "commands/device_queue/default/replaced"},
		{"commands/second-default-device-queue-is-new", "commands/device_queue/default/asked_twice"},
	} {
		t.Run(row.fault, func(t *testing.T) {
			g, dir := NewWithT(t), t.TempDir()
			runner := run.Runner{Worker: driver, Settings: harness.Settings{Seed: 1}}
			runner.Worker.Fault = row.fault
			c, found := suites.Finder()(row.name)
			g.Expect(found).To(BeTrue())
			_, err := runner.Reproduce(t.Context(), c, run.Shrink{}, dir, "test")
			g.Expect(err).To(Succeed())

			const script = "cc -Wall -Wno-unused-variable -Werror repro.c -lOpenCL && ./a.out"
			reproducer := exec.CommandContext(t.Context(), "sh", "-c", script)
			reproducer.Dir = dir
			reproducer.Env = append(os.Environ(), "OCL_ICD_FILENAMES=", "OCL_ICD_VENDORS="+dir+"/vendors/")
			out, err := reproducer.CombinedOutput()
			g.Expect(err).To(Succeed(), string(out))
			g.Expect(string(out)).To(ContainSubstring("acceptable"))
		})
	}
}
