package suite_test

import (
	"testing"

	_ "github.com/onsi/ginkgo/v2" // the ginkgo command knows a suite by this import

	"example.com/acme/suite"

	"clconform/harness/spec"
)

func TestMain(m *testing.M)  { spec.Main(m, suite.Suite) }
func TestSuite(t *testing.T) { spec.Run(t, suite.Suite) }
