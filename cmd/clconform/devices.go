package main

import (
	"encoding/json"
	"strconv"

	"github.com/spf13/cobra"

	"clconform/harness/cl"
	"clconform/internal/render"
	"clconform/reports"
)

// deviceRecord is an element of `devices --json`.
type deviceRecord struct {
	reports.Device
	Type       string   `json:"type"`
	OpenCL     string   `json:"opencl"`
	Memory     int      `json:"memory"`
	Images     bool     `json:"images"`
	Library    string   `json:"library"`
	Extensions []string `json:"extensions"`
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

func devicesCommand() *cobra.Command {
	var flags deviceFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "devices",
		Short:   "List the devices of the installed drivers",
		Example: "  clconform devices\n  clconform devices --driver ./libmydriver.so --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			inventory, err := flags.survey(cmd)
			if err != nil {
				return err
			}
			warn(cmd, inventory.Notes)
			if flags.selector != "" {
				if inventory.Devices, err = inventory.Select(flags.selector); err != nil {
					return err
				}
			}
			var records []deviceRecord
			var rows [][]string
			for _, d := range inventory.Devices {
				r := deviceRecord{d.Identity(), kindName(d.Kind), d.Version.String(), d.Memory, d.Images, d.Library, d.Extensions}
				records = append(records, r)
				rows = append(rows, []string{strconv.Itoa(r.ID), r.Name, r.Type, r.Platform, r.Driver, r.OpenCL, strconv.Itoa(r.Memory >> 20)})
			}
			if asJSON {
				encoder := json.NewEncoder(cmd.OutOrStdout())
				encoder.SetIndent("", "  ")
				return encoder.Encode(records)
			}
			page := render.Terminal(cmd.OutOrStdout())
			page.Table([]string{"index", "device", "type", "platform", "driver", "OpenCL", "MiB"}, rows)
			return page.Flush()
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with each device's extensions")
	return cmd
}
