package commands_test

import (
	"fmt"

	"clconform/suites/commands"
)

// This example lists the first cases of one test. Listing cases needs no device.
func Example() {
	cases := commands.Suite.Under("commands/reject/fill").Cases()
	for _, c := range cases[:3] {
		fmt.Println(c.Name)
	}
	// Output:
	// commands/reject/fill/past_the_end
	// commands/reject/fill/no_pattern
	// commands/reject/fill/odd_pattern
}
