package repro

import (
	"fmt"
	"strings"
)

// windowsBuild is [Bundle.Build] for PowerShell and MinGW.
const windowsBuild = `gcc repro.c -lOpenCL -o repro.exe; .\repro.exe`

// OnWindows tells whether the driver is one for Windows, wherever this program runs.
func (b *Bundle) OnWindows() bool { return strings.HasSuffix(strings.ToLower(b.Library), ".dll") }

// windowsDriver gives the variable that makes the ICD loader list the driver first, even if it is not installed. The
// library OpenCL.dll is the loader itself.
func (b *Bundle) windowsDriver() []string {
	if name := b.Library[strings.LastIndexAny(b.Library, `\/`)+1:]; strings.EqualFold(name, "OpenCL.dll") {
		return nil
	}
	return []string{"OCL_ICD_FILENAMES=" + b.Library}
}

// runInPowerShell is [Bundle.Run] for Windows.
func (b *Bundle) runInPowerShell() string {
	var line strings.Builder
	for _, variable := range append(driverVariables(b.Environment), b.windowsDriver()...) {
		name, value, _ := strings.Cut(variable, "=")
		fmt.Fprintf(&line, "$env:%s = '%s'; ", name, strings.ReplaceAll(value, "'", "''"))
	}
	return line.String() + b.Build()
}
