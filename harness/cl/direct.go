package cl

import "fmt"

// LoadDirectly opens a library that has the OpenCL functions itself, as a vendor's libOpenCL.so does. It needs no ICD
// loader, and the library need not be an ICD. A driver can crash, so call it only in a child process.
func LoadDirectly(library string) (Driver, error) {
	if err := Probe(library); err != nil {
		return nil, fmt.Errorf("it does not load: %w", err)
	}
	driver, err := load(library)
	if l, ok := driver.(*loader); ok && l.symbol("clGetPlatformIDs", 0) == 0 {
		return nil, fmt.Errorf("%s has no clGetPlatformIDs", library)
	}
	return driver, err
}
