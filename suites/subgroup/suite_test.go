package subgroup_test

import (
	"testing"

	"clconform/harness/spec"
	"clconform/suites/subgroup"
)

func TestMain(m *testing.M)  { spec.Main(m, subgroup.Suite) }
func TestSuite(t *testing.T) { spec.Run(t, subgroup.Suite) }
