package tensorext

import (
	"testing"

	"clconform/harness/spec"
	"clconform/internal/worker"
)

func TestMain(m *testing.M) {
	worker.Main(Suite, emulateProducts)
	spec.Main(m, Suite)
}

func TestSuite(t *testing.T) { spec.Run(t, Suite) }
