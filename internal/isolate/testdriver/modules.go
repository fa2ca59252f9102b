package testdriver

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"clconform/internal/spirv"
)

// CheckModule checks a hand-written SPIR-V module: spirv-val must accept it, and spirv-as must give the same words.
func CheckModule(t testing.TB, source spirv.Source) {
	t.Helper()
	module, err := source.Assemble()
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range []string{"spirv-as", "spirv-val"} {
		_, err := exec.LookPath(tool)
		Require(t, tool, err == nil)
	}
	text, _ := source.Expand() // Assemble has reported any error
	environment := "spv" + source.Version.String()
	filter(t, module, "spirv-val", "--target-env", environment, "-")

	want := filter(t, []byte(text), "spirv-as", "--target-env", environment, "-o", "-", "-")
	clear(want[8:12]) // the word that names the tool
	if !bytes.Equal(module, want) {
		t.Errorf("the assembler gives\n%x\nbut spirv-as gives\n%x", module, want)
	}
}

// filter gives a tool its input, and returns its output.
func filter(t testing.TB, input []byte, tool string, arguments ...string) []byte {
	t.Helper()
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), tool, arguments...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v: %s", tool, err, &complaints)
	}
	return output
}
