package bandwidth_test

import (
	"fmt"

	"clconform/suites/bandwidth"
)

// This example lists the first cases of one test. Listing cases needs no device.
func Example() {
	cases := bandwidth.Suite.Under("bandwidth/buffer/sweep").Cases()
	for _, c := range cases[:3] {
		fmt.Println(c.Name)
	}
	// Output:
	// bandwidth/buffer/sweep/size=16kib
	// bandwidth/buffer/sweep/size=64kib
	// bandwidth/buffer/sweep/size=256kib
}
