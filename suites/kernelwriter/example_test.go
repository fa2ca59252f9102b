package kernelwriter_test

import (
	"fmt"

	"clconform/suites/kernelwriter"
)

// This example lists the first cases of one test. Listing cases needs no device.
func Example() {
	cases := kernelwriter.Suite.Under("kernelwriter/control/branch").Cases()
	for _, c := range cases[:3] {
		fmt.Println(c.Name)
	}
	// Output:
	// kernelwriter/control/branch/type=int8
	// kernelwriter/control/branch/type=uint8
	// kernelwriter/control/branch/type=int16
}
