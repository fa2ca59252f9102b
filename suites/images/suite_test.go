package images_test

import (
	"testing"

	_ "github.com/onsi/ginkgo/v2" // the ginkgo command knows a suite by this import

	"clconform/harness/spec"
	"clconform/suites/images"
)

func TestMain(m *testing.M)  { spec.Main(m, images.Suite) }
func TestSuite(t *testing.T) { spec.Run(t, images.Suite) }
