package tensorext

import (
	"testing"

	_ "github.com/onsi/ginkgo/v2" // the ginkgo command knows a suite by this import

	"clconform/harness/spec"
	"clconform/internal/isolate/worker"
)

func TestMain(m *testing.M) {
	worker.Main(Suite, emulateProducts)
	spec.Main(m, Suite)
}

func TestSuite(t *testing.T) { spec.Run(t, Suite) }
