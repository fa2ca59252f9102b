package images_test

import (
	"testing"

	"clconform/harness/spec"
	"clconform/suites/images"
)

func TestMain(m *testing.M)  { spec.Main(m, images.Suite) }
func TestSuite(t *testing.T) { spec.Run(t, images.Suite) }
