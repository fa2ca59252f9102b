package catalogue

import (
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/internal/fakedriver"
	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

func TestTensorCoresUseMMASyncIfTheSourceWithWGMMAIsRefused(t *testing.T) {
	kinds[nvidia].apply(t)
	t.Setenv(fakedriver.Misbehaviour{At: "clBuildProgram", Does: fakedriver.Refuse, Source: "wgmma"}.Variable())
	g, w := NewWithT(t), testdriver.Worker(t, testdriver.Fake)
	result := outcomeOf(t, w, "bandwidth/compute/tensor_cores/type=half").Result
	const reason = "mma.sync, because the driver refuses the source"
	g.Expect(result.Facts).To(ContainElement(HavePrefix(reason)), result.Message)
}

func TestAWideCopyPassesThroughTheLeastLocalMemory(t *testing.T) {
	const name, leastLocalMemory = "bandwidth/buffer/copy/width=16", 1 << 10 // that of the embedded profile
	for store, want := range map[string]reports.Status{"$0": reports.Pass, "block[0] =": reports.Fail} {
		t.Run(string(want), func(t *testing.T) {
			override{
				Sizes: map[cl.Param]int{
					cl.DeviceType: int(cl.DeviceTypeGPU), cl.DeviceLocalMemType: constants.Local,
					cl.DeviceLocalMemSize: leastLocalMemory,
				},
				Pattern: `block\[get_local_id\(0\)\] =`, Replacement: store,
			}.apply(t)
			result := outcomeOf(t, testdriver.Worker(t, testdriver.Intel), name).Result
			NewWithT(t).Expect(result.Status).To(Equal(want), result.Message)
		})
	}
}
