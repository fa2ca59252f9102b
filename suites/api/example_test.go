package hostapi_test

import (
	"fmt"

	hostapi "clconform/suites/api"
)

// This example lists the invalid calls of one function. Listing cases needs no device.
func Example() {
	for _, c := range hostapi.Suite.Under("api/error/flush").Cases() {
		fmt.Println(c.Name)
	}
	// Output:
	// api/error/flush/null_command_queue
	// api/error/flush/wrong_kind_of_command_queue
}
