package bandwidth_test

import (
	"fmt"

	"clconform/suites/bandwidth"
)

// This example lists the first cases of one test. Listing cases needs no device.
func Example() {
	cases := bandwidth.Suite.Under("bandwidth/subgroup/copy").Cases()
	for _, c := range cases[:3] {
		fmt.Println(c.Name)
	}
	// Output:
	// bandwidth/subgroup/copy/bits=8/per_lane=1/placement=striped
	// bandwidth/subgroup/copy/bits=8/per_lane=1/placement=blocked
	// bandwidth/subgroup/copy/bits=8/per_lane=1/placement=block_io
}
