package bandwidth_test

import (
	"testing"

	_ "github.com/onsi/ginkgo/v2" // the ginkgo command knows a suite by this import

	"clconform/harness/spec"
	"clconform/suites/bandwidth"
)

func TestMain(m *testing.M)  { spec.Main(m, bandwidth.Suite) }
func TestSuite(t *testing.T) { spec.Run(t, bandwidth.Suite) }
