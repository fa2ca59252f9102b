package cl

import "fmt"

// LoadDirectly opens a library that has the OpenCL functions itself, as a vendor's libOpenCL.so does. It needs no ICD
// loader, and the library need not be an ICD. A driver can crash, so call it only in a child process.
func LoadDirectly(library string) (Driver, error) {
	l := newLoader()
	var err error
	if l.library, err = openDriver(library); err != nil {
		return nil, fmt.Errorf("it does not load: %w", err)
	}
	if l.symbol("clGetPlatformIDs", 0) == 0 {
		return nil, fmt.Errorf("%s has no clGetPlatformIDs", library)
	}
	return l, nil
}
