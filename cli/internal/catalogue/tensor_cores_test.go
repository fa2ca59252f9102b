package catalogue

import (
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/fakedriver"
	"clconform/internal/isolate/testdriver"
)

func TestTensorCoresUseMMASyncIfTheSourceWithWGMMAIsRefused(t *testing.T) {
	kinds[nvidia].apply(t)
	t.Setenv(fakedriver.Misbehaviour{At: "clBuildProgram", Does: fakedriver.Refuse, Source: "wgmma"}.Variable())
	g, w := NewWithT(t), testdriver.Worker(t, testdriver.Fake)
	result := outcomeOf(t, w, "bandwidth/compute/tensor_cores/type=half").Result
	g.Expect(result.Facts).To(ContainElement(HavePrefix("mma.sync, because the driver refuses the source")), result.Message)
}
