package worker

import (
	"errors"
	"fmt"
	"os"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/repro"
	"clconform/internal/selftest/faults"
	"clconform/internal/sycl"
)

// openSYCL lists the devices of a SYCL implementation, and chooses one unless start asks only for the list. This
// process loads no driver: the SYCL programs are its children.
func (w *worker) openSYCL(start Start, ready *Ready) (*harness.Session, error) {
	for name, value := range start.SYCL.Variables {
		err := os.Setenv(name, value)
		if value == "" {
			err = os.Unsetenv(name)
		}
		if err != nil {
			return nil, err
		}
	}
	compiler, devices, err := w.syclDevices(start.SYCL)
	if fault, ok := errors.AsType[sycl.HostFault](err); ok {
		return nil, fmt.Errorf("there is no %w", fault)
	} else if err != nil {
		return nil, err
	}
	kinds := map[string]cl.DeviceKind{"cpu": cl.DeviceTypeCPU, "gpu": cl.DeviceTypeGPU}
	for _, d := range devices {
		ready.Devices = append(ready.Devices, Listing{
			Name: d.Name, Platform: "SYCL: " + compiler.Title + " on " + d.Platform, Driver: d.Driver,
			Kind: kinds[d.Kind], Memory: d.Memory, Images: d.Images,
		})
	}
	if start.List {
		return nil, nil
	}
	if start.Device >= len(devices) {
		return nil, fmt.Errorf("the SYCL runtime no longer lists device %d", start.Device)
	}
	sycl.Worker.Device = &sycl.Choice{Device: devices[start.Device], Index: start.Device}
	if fault, ok := faults.Find(start.Fault); ok && fault.Inject != nil {
		ready.Unmet = "OpenCL"
	} else if ok {
		sycl.Worker.Fault = fault.SYCL
	}
	if start.Record != "" {
		w.recorder = repro.NewExportRecorder(start.Record)
	}
	return harness.NewSYCLSession(w), nil
}

func (w *worker) syclDevices(s *SYCL) (compiler *sycl.Compiler, devices []sycl.Device, err error) {
	w.AwaitHost(func() {
		if compiler, err = sycl.Find(s.Compiler, s.Flags); err == nil {
			_, err = compiler.Build(sycl.Trivial())
		}
	})
	if err != nil {
		return nil, nil, err
	}
	devices, err = compiler.Devices()
	return compiler, devices, err
}
