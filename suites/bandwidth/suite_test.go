package bandwidth_test

import (
	"testing"

	"clconform/harness/spec"
	"clconform/suites/bandwidth"
)

func TestMain(m *testing.M)  { spec.Main(m, bandwidth.Suite) }
func TestSuite(t *testing.T) { spec.Run(t, bandwidth.Suite) }
