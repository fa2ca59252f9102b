package repro

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"clconform/harness"
	"clconform/internal/repro/rules"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// These methods supply the text of the bug report, report.md.tmpl. The reproducer is the C program that comes with it.

// Judges tells whether the reproducer reaches a verdict of its own. Otherwise it only replays the calls.
func (b *Bundle) Judges() bool { return !b.Unjudged }

// Build is the shell line that builds the reproducer and runs it on whatever drivers the loader finds.
func (b *Bundle) Build() string {
	if b.OnWindows() {
		return cmp.Or(b.Command, b.buildInPowerShell())
	}
	return cmp.Or(b.Command, "cc repro.c "+plain.Shell(b.linkArguments()...)+" -o repro && ./repro")
}

// linkArguments name the ICD loader, or a driver that works without one.
func (b *Bundle) linkArguments() []string {
	switch {
	case !b.Direct:
		return []string{"-lOpenCL"}
	case b.OnWindows() && b.directFolder() != "":
		return []string{b.Library} // MinGW links with a DLL itself
	case path.IsAbs(b.Library):
		return []string{b.Library, "-Xlinker", "-rpath=" + path.Dir(b.Library)}
	}
	return []string{"-l:" + b.Library}
}

// Run is Build with the driver's environment variables, and with only the faulty driver visible to the ICD loader.
// OCL_ICD_VENDORS names a folder, because Khronos's loader does not accept a file there.
func (b *Bundle) Run() string {
	if b.OnWindows() {
		return b.runInPowerShell()
	}
	if b.Library == "" || b.Direct { // a SYCL device with the machine's drivers, or a driver that needs no loader
		return "(" + exports(b.Variables()) + b.Build() + ")"
	}
	variables := append(b.Variables(), fmt.Sprintf(`OCL_ICD_VENDORS="$PWD/%s/"`, vendorsFolder))
	return fmt.Sprintf("(unset OCL_ICD_FILENAMES; export %s; %s)", strings.Join(variables, " "), b.Build())
}

func exports(variables []string) string {
	if len(variables) == 0 {
		return ""
	}
	return "export " + strings.Join(variables, " ") + "; "
}

// Description is the result's message for a reader who does not know this suite.
func (b *Bundle) Description() string {
	return strings.ReplaceAll(b.Result.Message, "the worker", "the process")
}

// ruleLine matches where a message cites its rule. What a driver has printed is indented, and so never matches.
var ruleLine = regexp.MustCompile(`(?m)^rule: (.*?), (".*")$`)

// Sections gives the sections of the specification that the result cites.
func (b *Bundle) Sections() []rules.Section {
	match := ruleLine.FindStringSubmatch(b.Result.Message)
	if match == nil {
		return nil
	}
	section, _ := strconv.Unquote(match[2]) // after an error it is "", for which Explain finds nothing
	return rules.Explain(harness.Rule{Document: match[1], Section: section})
}

// Demand says which rule the test checks, if the cited section has many rules. It is empty for a batch, a kernel that
// several cases share.
func (b *Bundle) Demand() string {
	if strings.Contains(b.Result.Name, reports.BatchSegment) {
		return ""
	}
	return rules.Demands().For(b.Result.Name)
}
