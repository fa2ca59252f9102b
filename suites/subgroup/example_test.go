package subgroup_test

import (
	"fmt"

	"clconform/suites/subgroup"
)

// This example lists the first cases of one test. Listing cases needs no device.
func Example() {
	cases := subgroup.Suite.Under("subgroup/layout/ids").Cases()
	for _, c := range cases[:3] {
		fmt.Println(c.Name)
	}
	// Output:
	// subgroup/layout/ids/size=any/group=128
	// subgroup/layout/ids/size=any/group=101
	// subgroup/layout/ids/size=any/group=1
}
