package sycl_test

import (
	"slices"
	"testing"

	_ "github.com/onsi/ginkgo/v2" // the ginkgo command knows a suite by this import

	"clconform/harness/spec"
	"clconform/suites/images"
	"clconform/suites/kernelwriter"
	"clconform/suites/sycl"
)

var suite = slices.Concat(images.SYCLSuite, sycl.Suite, kernelwriter.SYCLSuite)

func TestMain(m *testing.M)  { spec.Main(m, suite) }
func TestSuite(t *testing.T) { spec.Run(t, suite) }
