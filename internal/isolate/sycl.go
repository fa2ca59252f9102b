package isolate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"clconform/internal/isolate/transport"
	"clconform/internal/isolate/worker"
)

// IsSYCL tells whether the device is one that a SYCL implementation lists. Such a device runs only SYCL cases.
func (d Target) IsSYCL() bool { return d.sycl != nil }

// AddSYCL adds the devices of a SYCL compiler's implementation, after those that are there. It is an error if there are
// none. If the inventory is that of one driver, the implementation sees no other OpenCL driver.
func (v *Inventory) AddSYCL(ctx context.Context, compiler, flags string, timeout time.Duration) error {
	machine := transport.Local{}
	request := worker.Start{List: true, SYCL: &worker.SYCL{Compiler: compiler, Flags: flags}}
	if v.file == "" {
		request.SYCL.Variables = map[string]string{
			"OCL_ICD_VENDORS":   absoluteIfThere(os.Getenv("OCL_ICD_VENDORS")),
			"OCL_ICD_FILENAMES": os.Getenv("OCL_ICD_FILENAMES"),
		}
	} else if drivers, err := machine.Drivers(v.file); err == nil {
		request.Library = drivers.Libraries[0]
	}
	p, ready, err := start(ctx, machine, request, timeout, Debug{})
	if err == nil {
		p.Close()
	}
	if len(ready.Devices) == 0 {
		return fmt.Errorf("no SYCL device was found: %w", cmp.Or(err, errors.New("the SYCL runtime lists none")))
	}
	for index, device := range ready.Devices {
		v.Devices = append(v.Devices, Target{
			Listing: device, ID: len(v.Devices), Library: request.Library,
			machine: machine, index: index, sycl: request.SYCL,
		})
	}
	return nil
}

// Offers tells whether [Inventory.Select] finds a device.
func (v Inventory) Offers(selector string) bool {
	if len(v.Devices) == 0 {
		return false
	}
	_, err := v.Select(selector)
	return err == nil
}

// absoluteIfThere keeps the meaning of a path in a worker, which has another current folder.
func absoluteIfThere(path string) string {
	whole, err := filepath.Abs(path)
	if _, missing := os.Stat(path); err != nil || missing != nil {
		return path
	}
	return whole
}
