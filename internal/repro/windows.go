package repro

import (
	"fmt"
	"os"
	"strings"

	"clconform/internal/text/plain"
)

// OnWindows tells whether the driver is one for Windows, wherever this program runs.
func (b *Bundle) OnWindows() bool { return strings.HasSuffix(strings.ToLower(b.Library), ".dll") }

// buildInPowerShell is [Bundle.Build] for Windows and MinGW.
func (b *Bundle) buildInPowerShell() string {
	return plain.PowerShell("gcc", "repro.c", b.linkArguments()[0], "-o", "repro.exe") + `; .\repro.exe`
}

// splitLibrary gives the folder of the driver, with its final separator, and the name of its file.
func (b *Bundle) splitLibrary() (folder, name string) {
	i := strings.LastIndexAny(b.Library, `\/`) + 1
	return b.Library[:i], b.Library[i:]
}

func (b *Bundle) isNamedAsLoader() bool {
	_, name := b.splitLibrary()
	return strings.EqualFold(name, "OpenCL.dll")
}

// windowsDriver gives the variable that makes the ICD loader list the driver first, even if it is not installed. The
// library OpenCL.dll is the loader itself.
func (b *Bundle) windowsDriver() []string {
	if b.Direct || b.isNamedAsLoader() {
		return nil
	}
	return []string{"OCL_ICD_FILENAMES=" + b.Library}
}

// directFolder is the folder that PATH must have if the reproducer is linked with the driver itself, or else "".
func (b *Bundle) directFolder() string {
	if folder, _ := b.splitLibrary(); b.Direct {
		return folder
	}
	return ""
}

// windowsVariables are those that a reproducer needs in order to find the driver on this machine.
func (b *Bundle) windowsVariables() []string {
	if folder := b.directFolder(); folder != "" {
		return []string{"PATH=" + folder + ";" + os.Getenv("PATH")}
	}
	return b.windowsDriver()
}

// runInPowerShell is [Bundle.Run] for Windows.
func (b *Bundle) runInPowerShell() string {
	var line strings.Builder
	for _, variable := range append(driverVariables(b.Environment), b.windowsDriver()...) {
		name, value, _ := strings.Cut(variable, "=")
		fmt.Fprintf(&line, "$env:%s = %s; ", name, plain.PowerShellString(value))
	}
	if folder := b.directFolder(); folder != "" {
		fmt.Fprintf(&line, "$env:PATH = %s + $env:PATH; ", plain.PowerShellString(folder+";"))
		if b.isNamedAsLoader() { // Windows would find its own before one on PATH
			line.WriteString(plain.PowerShell("copy", "-LiteralPath", b.Library, ".") + "; ")
		}
	}
	return line.String() + b.Build()
}
