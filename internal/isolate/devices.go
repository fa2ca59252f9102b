// Package isolate finds drivers and runs each in child processes, so that one that crashes, hangs, prints or exits
// costs a single case. The supervising process never loads a driver. Each child process is called a worker.
package isolate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"clconform/harness/cl"
	"clconform/internal/isolate/remote"
	"clconform/internal/isolate/system"
	"clconform/internal/isolate/transport"
	"clconform/internal/isolate/worker"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// Target is a device, with the driver and the machine that it belongs to.
type Target struct {
	worker.Listing
	ID      int // in the inventory
	Library string
	Startup string         // the last lines that its driver printed while it was loaded and asked for its devices
	Direct  bool           // the library is called without an ICD loader
	Remote  *remote.Target // nil on this machine

	machine transport.Transport
	retries *retries
	index   int          // within the driver
	sycl    *worker.SYCL // set for a device of a SYCL implementation
}

// Identity is the device as results record it.
func (d Target) Identity() reports.Device {
	return reports.Device{
		ID:       d.ID,
		Name:     plain.Line(d.Name),
		Platform: plain.Line(d.Platform),
		Driver:   plain.Line(d.Driver),
	}
}

// Claims lists the device's extensions and OpenCL C features, as results record them.
func (d Target) Claims() []string {
	claims := []string{}
	for _, name := range d.Extensions {
		claims = append(claims, plain.Line(name))
	}
	slices.Sort(claims)
	return slices.Compact(claims)
}

// usable tells whether the device is new enough to be opened.
func (d Target) usable() bool { return d.Version >= 120 || d.IsSYCL() }

// Inventory is what the drivers offer.
type Inventory struct {
	file    string // the driver file that was surveyed, if any
	Devices []Target
	Notes   []string // about drivers that offer nothing
	Broken  []string // about drivers that died, hung or failed when asked, and .icd files that loaders cannot use
}

// ErrDriverFile marks a driver file that cannot be read.
var ErrDriverFile = transport.ErrDriverFile

// Survey asks each driver of this machine, or else the one in file, for its devices. It is an error if there are none.
func Survey(ctx context.Context, file string, timeout time.Duration) (Inventory, error) {
	return SurveyOn(ctx, transport.Local{}, file, timeout)
}

// SurveyOn is [Survey] for the machine on which a transport starts its workers.
func SurveyOn(ctx context.Context, machine transport.Transport, file string, timeout time.Duration) (Inventory, error) {
	drivers, err := machine.Drivers(file)
	inventory, libraries := Inventory{file: file, Notes: drivers.Notes, Broken: drivers.Broken}, drivers.Libraries
	if err != nil {
		return inventory, err
	}
	answers := make([]listing, len(libraries))
	var asking errgroup.Group
	for i, library := range libraries {
		asking.Go(func() error {
			answers[i] = list(ctx, machine, library, file, timeout)
			if answers[i].NoLoader || errors.Is(answers[i].failure, transport.ErrTemporaryFolder) {
				return answers[i].failure // no driver can be asked
			}
			return nil
		})
	}
	if err := asking.Wait(); err != nil {
		return inventory, err
	}
	if ctx.Err() != nil {
		return inventory, ctx.Err()
	}
	var secondTries *retries
	target, isRemote := machine.(*remote.Target)
	if isRemote {
		secondTries = new(retries)
	}
	for i, library := range libraries {
		if answers[i].failure != nil {
			problem := fmt.Sprintf("driver %s could not list its devices: %v", library, answers[i].failure)
			inventory.Broken = append(inventory.Broken, problem)
		}
		if answers[i].printed != "" && len(answers[i].Devices) == 0 {
			answers[i].Notes = append(answers[i].Notes, "it printed: "+answers[i].printed)
		}
		for _, note := range answers[i].Notes {
			inventory.Notes = append(inventory.Notes, fmt.Sprintf("driver %s: %s", library, note))
		}
		for index, device := range answers[i].Devices {
			inventory.Devices = append(inventory.Devices, Target{
				Listing: device, ID: len(inventory.Devices), Library: library, Startup: answers[i].printed,
				Direct: answers[i].direct, Remote: target, machine: machine, retries: secondTries, index: index,
			})
		}
	}
	if len(inventory.Devices) == 0 {
		const format = "no OpenCL device was found: %s, or name a working driver with --driver"
		return inventory, fmt.Errorf(format, plain.Line(drivers.Advice))
	}
	return inventory, nil
}

// Select picks devices by index, by a part of a platform's or device's name, or by "gpu", "cpu" or "all". With no
// selector it picks the first GPU, or else the first device, skipping any older than OpenCL 1.2.
// Anything but "all" picks one device.
func (v Inventory) Select(selector string) ([]Target, error) {
	text := strings.ToLower(strings.TrimSpace(selector))
	match := func(d Target) bool {
		return strings.Contains(strings.ToLower(d.Name), text) || strings.Contains(strings.ToLower(d.Platform), text)
	}
	switch id, err := strconv.Atoi(text); {
	case text == "all":
		return v.Devices, nil
	case text == "" || text == "gpu":
		// A simulator may claim every type at once.
		match = func(d Target) bool { return d.Kind&(cl.DeviceTypeGPU|cl.DeviceTypeCPU) == cl.DeviceTypeGPU }
	case text == "cpu":
		match = func(d Target) bool { return d.Kind&cl.DeviceTypeCPU != 0 }
	case err == nil:
		match = func(d Target) bool { return d.ID == id }
	}
	i := slices.IndexFunc(v.Devices, match)
	if i < 0 && text != "" {
		const format = "no device matches %q: `clconform devices` lists the %d that there are"
		return nil, fmt.Errorf(format, selector, len(v.Devices))
	}
	if text == "" && (i < 0 || !v.Devices[i].usable()) {
		i = max(slices.IndexFunc(v.Devices, Target.usable), 0)
	}
	return v.Devices[i : i+1], nil
}

// Layers lists the OpenCL layers that the device's workers get.
func (d Target) Layers() string {
	if d.Direct {
		return "" // only a loader has layers
	}
	layers := os.Getenv(transport.LayersVariable)
	if d.Remote != nil {
		for _, variable := range d.Environment() {
			if value, ok := strings.CutPrefix(variable, transport.LayersVariable+"="); ok {
				layers = value
			}
		}
	}
	return layers
}

// Environment is the environment of the device's workers.
func (d Target) Environment() []string {
	if d.Remote != nil {
		return d.Remote.Machine.Environment
	}
	return transport.Environment()
}

// Processor describes the processor of the device's machine.
func (d Target) Processor() string {
	if d.Remote != nil {
		return plain.Line(d.Remote.Machine.Processor)
	}
	return system.Processor()
}

// Cores is the number of processor cores that the device's workers can use.
func (d Target) Cores() int {
	if d.Remote != nil {
		return max(d.Remote.Machine.Cores, 1)
	}
	return runtime.GOMAXPROCS(0)
}

// Quote joins words into a command line for this system's shell.
func Quote(words ...string) string {
	if runtime.GOOS == "windows" {
		return plain.PowerShell(words...)
	}
	return plain.Shell(words...)
}

// Command quotes a command line for a shell, and adds the layers that a verdict may depend on.
func Command(words ...string) string {
	command := Quote(words...)
	switch layers := os.Getenv(transport.LayersVariable); {
	case layers == "":
	case runtime.GOOS == "windows":
		command = "$env:" + transport.LayersVariable + " = " + plain.PowerShellString(layers) + "; " + command
	default:
		command = transport.LayersVariable + "=" + plain.Shell(layers) + " " + command
	}
	return plain.Line(command)
}

// Config returns the configuration for a worker that uses the device d.
func (v Inventory) Config(d Target, timeout time.Duration) Config {
	config := Config{Device: d, Timeout: timeout}
	if d.Remote != nil {
		config.Flags = d.Remote.Flags()
	}
	if v.file != "" {
		config.Flags = append(config.Flags, "--driver", v.file)
	}
	if len(v.Devices) > 1 {
		config.Flags = append(config.Flags, "--device", strconv.Itoa(d.ID))
	}
	if timeout != DefaultTimeout {
		config.Flags = append(config.Flags, "--timeout", timeout.String())
	}
	return config
}
