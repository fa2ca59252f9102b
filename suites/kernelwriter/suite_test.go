package kernelwriter_test

import (
	"testing"

	"clconform/harness/spec"
	"clconform/suites/kernelwriter"
)

func TestMain(m *testing.M)  { spec.Main(m, kernelwriter.Suite) }
func TestSuite(t *testing.T) { spec.Run(t, kernelwriter.Suite) }
