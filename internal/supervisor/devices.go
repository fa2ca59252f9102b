package supervisor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"clconform/harness/cl"
	"clconform/internal/plain"
	"clconform/internal/worker"
	"clconform/reports"
)

// Device is a device and the way to it.
type Device struct {
	worker.Device
	ID      int // in the inventory
	Library string
	index   int // within the driver
}

// Identity is the device as results record it.
func (d Device) Identity() reports.Device {
	return reports.Device{ID: d.ID, Name: plain.Line(d.Name), Platform: plain.Line(d.Platform), Driver: plain.Line(d.Driver)}
}

// usable tells whether the device is new enough to be opened.
func (d Device) usable() bool { return d.Version >= 120 }

// Inventory is what the drivers offer.
type Inventory struct {
	Devices []Device
	Notes   []string // about drivers that offer nothing
	Broken  []string // about drivers that died, hung or failed when asked
}

// ErrDriverFile marks a driver file that cannot be read.
var ErrDriverFile = errors.New("give an .icd file or a driver library")

// Survey asks each installed driver, or else the one in file, for its devices. It is an error if there are none.
func Survey(ctx context.Context, file string, timeout time.Duration) (Inventory, error) {
	var inventory Inventory
	var libraries []string
	if file == "" {
		libraries, inventory.Notes = installed()
	} else {
		library, err := libraryOf(file)
		if err != nil {
			return inventory, fmt.Errorf("%w: %w", err, ErrDriverFile)
		}
		libraries = []string{library}
	}
	answers, failures := make([]worker.Ready, len(libraries)), make([]error, len(libraries))
	var asking sync.WaitGroup
	for i, library := range libraries {
		asking.Go(func() {
			var p *process
			if p, answers[i], failures[i] = start(ctx, worker.Start{Library: library, List: true}, timeout); p != nil {
				p.stop()
			}
		})
	}
	asking.Wait()
	if ctx.Err() != nil {
		return inventory, ctx.Err()
	}
	for i, library := range libraries {
		if answers[i].NoLoader || errors.Is(failures[i], ErrTemporaryFolder) {
			return inventory, failures[i]
		} else if failures[i] != nil {
			inventory.Broken = append(inventory.Broken, fmt.Sprintf("driver %s could not list its devices: %v", library, failures[i]))
		}
		for _, note := range answers[i].Notes {
			inventory.Notes = append(inventory.Notes, fmt.Sprintf("driver %s: %s", library, note))
		}
		for index, device := range answers[i].Devices {
			inventory.Devices = append(inventory.Devices, Device{Device: device, ID: len(inventory.Devices), Library: library, index: index})
		}
	}
	if len(inventory.Devices) == 0 {
		return inventory, errors.New("no OpenCL device was found: install a driver, such as Debian's pocl-opencl-icd, or name a working one with --driver")
	}
	return inventory, nil
}

// Select picks devices by index, by a part of a platform's or device's name, or by "gpu", "cpu" or "all". With no
// selector it picks the first GPU, or else the first device, passing over any older than OpenCL 1.2.
// Anything but "all" picks one device.
func (v Inventory) Select(selector string) ([]Device, error) {
	text := strings.ToLower(strings.TrimSpace(selector))
	match := func(d Device) bool {
		return strings.Contains(strings.ToLower(d.Name), text) || strings.Contains(strings.ToLower(d.Platform), text)
	}
	switch id, err := strconv.Atoi(text); {
	case text == "all":
		return v.Devices, nil
	case text == "" || text == "gpu":
		// A simulator may claim every type at once.
		match = func(d Device) bool { return d.Kind&(cl.DeviceTypeGPU|cl.DeviceTypeCPU) == cl.DeviceTypeGPU }
	case text == "cpu":
		match = func(d Device) bool { return d.Kind&cl.DeviceTypeCPU != 0 }
	case err == nil:
		match = func(d Device) bool { return d.ID == id }
	}
	i := slices.IndexFunc(v.Devices, match)
	if i < 0 && text != "" {
		return nil, fmt.Errorf("no device matches %q: `clconform devices` lists the %d that there are", selector, len(v.Devices))
	}
	if text == "" && (i < 0 || !v.Devices[i].usable()) {
		i = max(slices.IndexFunc(v.Devices, Device.usable), 0)
	}
	return v.Devices[i : i+1], nil
}

// Flags gives the command-line flags that give the same worker again, given the driver file that was surveyed.
func (v Inventory) Flags(file string, d Device, timeout time.Duration) (flags []string) {
	if file != "" {
		flags = []string{"--driver", file}
	}
	if len(v.Devices) > 1 {
		flags = append(flags, "--device", strconv.Itoa(d.ID))
	}
	if timeout != DefaultTimeout {
		flags = append(flags, "--timeout", timeout.String())
	}
	return flags
}
