package spirv_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/internal/spirv"
	"clconform/internal/text/headers"
)

const headerFolder = "headers-0123456789/1"

func inspecting(source string, options ...string) spirv.Question {
	return spirv.Question{Inspect: &spirv.InspectionJob{Target: job.Target, Source: source, Options: options}}
}

func compiling(source, options string) spirv.Question {
	return spirv.Question{Compile: &spirv.Job{Target: job.Target, Source: source, Options: options}}
}

func TestTheHostRefusesWhatNoCaseNeeds(t *testing.T) {
	oddExtension, noVersion, strayHeader := compiling("", ""), compiling("", ""), compiling("", "")
	oddExtension.Compile.Target.Extensions = []string{"a b"}
	noVersion.Compile.Target.Versions = nil
	strayHeader.Headers = []headers.File{{Path: headerFolder + "/../../kernel.spv"}}
	for name, q := range map[string]spirv.Question{
		"nothing":             {},
		"plug-in":             inspecting("", "-fplugin=plugin.so"),
		"output":              inspecting("", "-o", "elsewhere"),
		"inner option":        inspecting("", "-Xclang", "-load"),
		"forced include":      inspecting("", "-include", "notes.txt"),
		"file of options":     inspecting("", "@options"),
		"macro from a file":   inspecting("", "-D@options"),
		"macro with no value": inspecting("", "-D"),
		"folder from a file":  compiling("", "-I @options"),
		"extension":           oddExtension,
		"no SPIR-V version":   noVersion,
		"header":              strayHeader,
	} {
		NewWithT(t).Expect(spirv.Respond(q, "").Problem).To(HavePrefix("the host refuses"), name)
	}
}

// withHeader gives the question a header that defines VALUE.
func withHeader(q spirv.Question, value string) spirv.Question {
	q.Headers = []headers.File{{Path: headerFolder + "/value.h", Text: "#define VALUE " + value + "\n"}}
	return q
}

const usesValue = "\nkernel void k(global int *p) { p[get_global_id(0)] = VALUE * FACTOR; }"

func TestATargetsProgramHasItsOptionsAndHeaders(t *testing.T) {
	testdriver.FrontEnd(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	link := filepath.Join(t.TempDir(), "a <link> é")
	g := NewWithT(t)
	g.Expect(os.Symlink(t.TempDir(), link)).To(Succeed())
	t.Setenv("TMPDIR", link)

	const source = `#include "value.h"` + usesValue
	q := compiling(source, "-D FACTOR=2 -cl-mad-enable -I /absent -I "+headerFolder)
	first, second := spirv.Respond(withHeader(q, "1"), ""), spirv.Respond(withHeader(q, "3"), "")
	g.Expect(first.Problem + second.Problem).To(BeEmpty())
	g.Expect(second.Module).NotTo(Equal(first.Module), "the cache must tell the headers apart")

	q = inspecting(source, "-DFACTOR=(1 + 1)", "-I"+headerFolder, "-Werror")
	g.Expect(spirv.Respond(withHeader(q, "1"), "").Inspection.Kernels).To(HaveKey("k"))
	g.Expect(spirv.Respond(withHeader(q, "1\n#error wrong"), "").Inspection.Errors).
		To(ConsistOf(HaveField("File", headerFolder+"/value.h")))
}

func TestATargetsProgramCannotIncludeTheHostsFiles(t *testing.T) {
	testdriver.FrontEnd(t)
	g, dir := NewWithT(t), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("TMPDIR", dir)
	g.Expect(os.WriteFile(filepath.Join(dir, "host.h"), []byte("#define VALUE 1\n"), 0o600)).To(Succeed())
	frontEnd, err := spirv.Find("")
	g.Expect(err).To(Succeed())
	for _, name := range []string{dir + "/host.h", "../host.h", "host.h"} {
		source := `#include "` + name + `"` + usesValue
		q := compiling(source, "-DFACTOR=2 -I"+dir)
		g.Expect(frontEnd.Compile(*q.Compile)).NotTo(BeEmpty(), "a program of this machine may include %s", name)
		g.Expect(spirv.Respond(q, "").Problem).To(ContainSubstring("file not found"), name)
		g.Expect(spirv.Respond(inspecting(source, "-DFACTOR=2", "-I"+dir), "").Inspection.Errors).
			To(ConsistOf(HaveField("Message", ContainSubstring("file not found"))), name)
	}
}
