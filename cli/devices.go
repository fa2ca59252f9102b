package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/record/render"
	"clconform/reports"
)

// deviceRecord is an element of `devices --json`.
type deviceRecord struct {
	reports.Device
	Type       string   `json:"type"`
	OpenCL     string   `json:"opencl"`
	Memory     int      `json:"memory"` // in bytes
	Images     bool     `json:"images"`
	Library    string   `json:"library"`
	Extensions []string `json:"extensions"`
	Startup    string   `json:"startup,omitempty"` // what the driver prints while it is loaded
}

func kindName(kind cl.DeviceKind) string {
	switch {
	case kind&cl.DeviceTypeCPU != 0:
		return "cpu"
	case kind&cl.DeviceTypeGPU != 0:
		return "gpu"
	}
	return "other"
}

// devicesFlags are the flags of `devices`.
type devicesFlags struct {
	devices deviceFlags
	asJSON  bool
}

func devicesCommand() *cobra.Command {
	var f devicesFlags
	cmd := &cobra.Command{
		Use:     "devices",
		Short:   "List the devices of the installed drivers, and of a SYCL compiler",
		Example: "  clconform devices\n  clconform devices --driver ./libmydriver.so --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.devices.register(cmd)
	f.devices.registerSYCL(cmd, new(harness.Settings))
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON, with each device's extensions")
	return cmd
}

func (f *devicesFlags) run(cmd *cobra.Command) error {
	inventory, err := f.devices.survey(cmd, true)
	if err != nil {
		return err
	}
	warn(cmd, inventory.Notes)
	devices, err := inventory.Select(cmp.Or(f.devices.selector, "all"))
	if err != nil {
		return err
	}
	records := make([]deviceRecord, len(devices))
	for i, d := range devices {
		records[i] = deviceRecord{
			Device:     d.Identity(),
			Type:       kindName(d.Kind),
			OpenCL:     d.Version.String(),
			Memory:     d.Memory,
			Images:     d.Images,
			Library:    d.Library,
			Extensions: d.Extensions,
			Startup:    d.Startup,
		}
		if d.IsSYCL() {
			records[i].OpenCL, records[i].Extensions = "", []string{}
		}
	}
	if f.asJSON {
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetIndent("", "  ")
		return encoder.Encode(records)
	}
	var rows [][]string
	for _, r := range records {
		mebibytes, opencl := strconv.Itoa(r.Memory>>20), cmp.Or(r.OpenCL, "-")
		rows = append(rows, []string{strconv.Itoa(r.ID), r.Name, r.Type, r.Platform, r.Driver, opencl, mebibytes})
	}
	page := render.Terminal(cmd.OutOrStdout())
	page.Table([]string{"index", "device", "type", "platform", "driver", "OpenCL", "MiB"}, rows)
	for i, r := range records {
		if r.Startup != "" && (i == 0 || r.Library != records[i-1].Library) {
			page.Heading(fmt.Sprintf("The driver of device %d printed at start-up", r.ID))
			page.Block(r.Startup)
		}
	}
	return page.Flush()
}
