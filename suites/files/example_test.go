package files_test

import (
	"fmt"
	"log"

	"clconform/suites/files"
)

// This example lists the cases that the files in a folder give. Loading them needs no device.
func ExampleLoad() {
	suite, err := files.Load("testdata/images")
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range suite.Cases() {
		fmt.Println(c.Name)
	}
	// Output:
	// files/mirror.program_test/test1
}
