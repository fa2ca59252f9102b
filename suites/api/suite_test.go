package hostapi_test

import (
	"testing"

	_ "github.com/onsi/ginkgo/v2" // the ginkgo command knows a suite by this import

	"clconform/harness/spec"
	hostapi "clconform/suites/api"
)

func TestMain(m *testing.M)  { spec.Main(m, hostapi.Suite) }
func TestSuite(t *testing.T) { spec.Run(t, hostapi.Suite) }
