package commands_test

import (
	"testing"

	_ "github.com/onsi/ginkgo/v2" // the ginkgo command knows a suite by this import

	"clconform/harness/spec"
	"clconform/suites/commands"
)

func TestMain(m *testing.M)  { spec.Main(m, commands.Suite) }
func TestSuite(t *testing.T) { spec.Run(t, commands.Suite) }
