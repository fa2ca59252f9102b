package api_test

import (
	"fmt"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/api"
)

// The C compiler reads the system's headers, which may be older than the table, and checks what both have.
func TestTheTableAgreesWithTheSystemsHeaders(t *testing.T) {
	var source strings.Builder
	source.WriteString("#define CL_TARGET_OPENCL_VERSION 300\n#define CL_USE_DEPRECATED_OPENCL_1_0_APIS\n")
	source.WriteString("#include <CL/cl.h>\n#include <CL/cl_ext.h>\n#include <stddef.h>\n")
	check := func(subject, condition string) { fmt.Fprintf(&source, "_Static_assert(%s, %q);\n", condition, subject) }
	inOpenCL30 := func(o api.Origin) bool { return o.Since != 0 && o.Since <= 300 }

	for _, c := range api.Constants() {
		if inOpenCL30(c.Origin) || strings.HasSuffix(c.Name, "_INTEL") {
			fmt.Fprintf(&source, "#ifdef %s\n", c.Name)
			check(c.Name, fmt.Sprintf("%s == %d", c.Name, c.Value))
			source.WriteString("#endif\n")
		}
	}
	for _, name := range []api.Type{"cl_image_format", "cl_image_desc", "cl_buffer_region", "cl_name_version"} {
		s := api.StructNamed(name)
		check(string(name), fmt.Sprintf("sizeof(%s) == %d", name, s.Size))
		for _, f := range s.Fields {
			check(f.Name, fmt.Sprintf("offsetof(%s, %s) == %d", name, f.Name, f.Offset))
		}
	}
	for _, f := range api.Functions() {
		var types []string
		for _, p := range f.Parameters {
			types = append(types, string(p.Type))
		}
		if inOpenCL30(f.Origin) && !slices.Contains(types, "callback") {
			same := "__builtin_types_compatible_p(__typeof__(%s), %s(%s))"
			check(f.Name, fmt.Sprintf(same, f.Name, f.Returns, strings.Join(types, ", ")))
		}
	}
	cc := exec.CommandContext(t.Context(), "cc", "-fsyntax-only", "-w", "-xc", "-")
	cc.Stdin = strings.NewReader(source.String())
	out, err := cc.CombinedOutput()
	NewWithT(t).Expect(err).To(Succeed(), string(out))
}

// The versions are from the appendix "Changes to OpenCL" of the API specification.
func TestFunctionsHaveTheirOrigins(t *testing.T) {
	for name, want := range map[string]api.Origin{
		"clCreateBuffer":                     {Since: 100},
		"clCreateImage2D":                    {Since: 100},
		"clCreateSubBuffer":                  {Since: 110},
		"clEnqueueFillBuffer":                {Since: 120},
		"clSVMAlloc":                         {Since: 200},
		"clCloneKernel":                      {Since: 210},
		"clSetProgramSpecializationConstant": {Since: 220},
		"clCreateBufferWithProperties":       {Since: 300},
		"clCreateProgramWithILKHR":           {Extension: "cl_khr_il_program"},
	} {
		f, _ := api.FunctionNamed(name)
		NewWithT(t).Expect(f.Origin).To(Equal(want), name)
	}
}

func TestValuesGetTheirNames(t *testing.T) {
	g := NewWithT(t)
	g.Expect(api.NameOf(api.Status, -30)).To(Equal("CL_INVALID_VALUE"))
	g.Expect(api.NameOf("cl_bool", 1)).To(Equal("CL_TRUE"))
	g.Expect(api.NameOf("cl_device_info", 0x105b)).To(Equal("CL_DEVICE_IL_VERSION"), "not its KHR form")
	g.Expect(api.EnumerantName(0x1000)).To(Equal("CL_DEVICE_TYPE"), "not the flag CL_MEM_KERNEL_READ_AND_WRITE")
	g.Expect(api.EnumerantName(2)).To(BeEmpty())
}

// A misspelt name in an injected fault or in the recorder would match no call, and nothing else would notice.
func TestEveryFunctionNameInTheCodeIsInTheTable(t *testing.T) {
	g, functionName := NewWithT(t), regexp.MustCompile(`^"(cl[A-Z]\w+)"$`)
	checkFile := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := os.ReadFile(path)
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(path, -1, len(text)), text, nil, 0)
		for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
			// The tensor draft's commands are only looked up by name, and never called.
			if match := functionName.FindStringSubmatch(literal); match != nil && !strings.Contains(literal, "Tensor") {
				hasPrefix := func(f api.Function) bool { return strings.HasPrefix(f.Name, match[1]) }
				g.Expect(slices.ContainsFunc(api.Functions(), hasPrefix)).To(BeTrue(), "%s in %s", literal, path)
			}
		}
		return err
	}
	for _, folder := range []string{"../../harness", "../../internal", "../../suites"} {
		g.Expect(filepath.WalkDir(folder, checkFile)).To(Succeed())
	}
}
