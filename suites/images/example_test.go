package images_test

import (
	"fmt"

	"clconform/suites/images"
)

// This example lists the first cases of one test. Listing cases needs no device.
func Example() {
	cases := images.Suite.Under("images/query/bad_command").Cases()
	for _, c := range cases[:3] {
		fmt.Println(c.Name)
	}
	// Output:
	// images/query/bad_command/read_past_the_edge
	// images/query/bad_command/read_past_the_bottom
	// images/query/bad_command/read_an_empty_region
}
