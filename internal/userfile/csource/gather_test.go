package csource

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func gather(t *testing.T, source, options string, files map[string]string) (Program, error) {
	// The search reaches four parent folders, which must hold no files but ours.
	g, dir := NewWithT(t), filepath.Join(t.TempDir(), "1", "2", "3", "4")
	g.Expect(os.MkdirAll(dir, 0o700)).To(Succeed())
	for name, text := range files {
		g.Expect(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)).To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
	}
	own, err := ParseOptions(options)
	g.Expect(err).To(Succeed())
	return new(Reader).Gather(Parse(source), dir, own, nil)
}

func TestOnlyTheHeadersThatAProgramMayIncludeAreTaken(t *testing.T) {
	files := map[string]string{"a.h": "A", "ops_int.h": "I", "ops_float.h": "F", "sub/b.h": "B", "secret.h": "S"}
	files["../b.h"] = "P"
	const quote = "#define Q(x) #x\n#define STR(x) Q(x)\n#define JOIN(x, y) x##y\n"
	for source, want := range map[string]string{
		"// #include \"a.h\"\n/*\n#include \"a.h\"\n*/":                    "",
		"/* x */ # /* y */ inc\\\nlude\"a.h\" // z":                        "A",
		"%:include <a.h>\n??=include \"sub/b.h\"":                          "AB",
		"#if __has_include(\"a.h\")\n#endif":                               "A",
		"#if X\n#define H \"a.h\"\n#else\n#define H <sub/b.h>\n#include H": "AB",
		quote + "#include STR(JOIN(ops_, int).h)":                          "I",
		quote + "#include STR(../b.h)":                                     "P",
		quote + "#define H_1 \"a.h\"\n#include JOIN(H_, 1)":                "A",
	} {
		g := NewWithT(t)
		p, err := gather(t, source, "", files)
		g.Expect(err).To(Succeed())
		g.Expect(strings.Join(slices.Sorted(maps.Values(p.Headers.Files)), "")).To(Equal(want), source)
		g.Expect(p.Source).To(Equal(source))
	}
}

func TestTheOptionsLoseOnlyTheirFolders(t *testing.T) {
	g := NewWithT(t)
	p, err := gather(t, "#include <a.h>\n#include <b.h>", `-DA=1 -I "x y" -D B="1 -I 2" -Iz -w`,
		map[string]string{"x y/a.h": "A"})
	g.Expect(err).To(Succeed())
	g.Expect(p.Options).To(Equal(`-DA=1 -D B="1 -I 2" -w`))
	g.Expect(p.Missing).To(Equal([]string{"b.h"}))
}

func TestHeadersHaveALimit(t *testing.T) {
	files, source := map[string]string{}, ""
	for _, name := range strings.Fields("a b c d e") {
		files[name], source = strings.Repeat(" ", MaxFileBytes), source+"#include <"+name+">\n"
	}
	NewWithT(t).Expect(gather(t, source, "", files)).Error().To(MatchError(ContainSubstring("the limit of 16 MiB")))
}
