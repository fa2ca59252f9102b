package hostapi

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/internal/spirv"
)

func TestTheModulesAreValid(t *testing.T) {
	files, err := moduleFiles.ReadDir("modules")
	NewWithT(t).Expect(err).To(Succeed())
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".spvasm")
		t.Run(name, func(t *testing.T) { testdriver.CheckModule(t, moduleSource(name, spirv.NewVersion(1, 0), 64)) })
	}
	t.Run("specialisable, 32 bits", func(t *testing.T) {
		testdriver.CheckModule(t, moduleSource("constant", spirv.NewVersion(1, 1), 32))
	})
}
