package system

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
)

// vectorFeature matches the features by which a compiler for a CPU device chooses its instructions.
var vectorFeature = regexp.MustCompile(`^(sse4|avx|amx|fma|f16c|asimd|fphp|sve)`)

// Processor describes the host's processor in one line: its model, the threads that this process may use, and its
// vector features.
func Processor() string {
	text, _ := os.ReadFile("/proc/cpuinfo") // without it there is still the architecture
	return describeProcessor(string(text), runtime.GOARCH, runtime.NumCPU())
}

func describeProcessor(cpuinfo, architecture string, threads int) string {
	first, _, _ := strings.Cut(cpuinfo, "\n\n")
	fields := map[string]string{}
	for line := range strings.Lines(first) {
		key, value, _ := strings.Cut(line, ":")
		fields[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	var parts, features []string
	if name := fields["model name"]; name != "" {
		parts = append(parts, name)
	}
	// A virtual machine may hide the name, and Arm gives none.
	for _, key := range []string{"cpu family", "model", "CPU implementer", "CPU part"} {
		if fields[key] != "" {
			parts = append(parts, key+" "+fields[key])
		}
	}
	parts = append(parts, architecture, fmt.Sprint("threads ", threads))
	for feature := range strings.FieldsSeq(fields["flags"] + " " + fields["Features"]) {
		if vectorFeature.MatchString(feature) {
			features = append(features, feature)
		}
	}
	if features != nil {
		parts = append(parts, strings.Join(features, " "))
	}
	return strings.Join(parts, ", ")
}
