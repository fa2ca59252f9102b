package tensorext_test

import (
	"fmt"

	tensorext "clconform/suites/tensor_ext"
)

// This example lists the first cases of one test. Listing cases needs no device.
func Example() {
	cases := tensorext.Suite.Under("tensor_ext/view/share").Cases()
	for _, c := range cases[:3] {
		fmt.Println(c.Name)
	}
	// Output:
	// tensor_ext/view/share/views=apart/parent=buffer/through=write
	// tensor_ext/view/share/views=apart/parent=buffer/through=fill
	// tensor_ext/view/share/views=apart/parent=buffer/through=map
}
