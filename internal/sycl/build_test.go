package sycl

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

// compiler is a fake SYCL compiler. Its executable is a script that only starts, and its version is in the file
// icpx.version. It counts its builds in a file, and first runs the file icpx.fault, if there is one.
func compiler(t *testing.T) string {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	path := filepath.Join(t.TempDir(), "bin", "icpx")
	NewWithT(t).Expect(os.Mkdir(filepath.Dir(path), 0o700)).To(Succeed())
	script := `#!/bin/sh
case $1 in --*version) cat "$0.version"; exit;; esac
printf x >>"$0.runs"
test -e "$0.fault" && . "$0.fault"
printf '#!/bin/sh\nexit 64' >program
chmod +x program
`
	NewWithT(t).Expect(os.WriteFile(path, []byte(script), 0o700)).To(Succeed())
	return path
}

// built builds a program as a new process would, which remembers nothing.
func built(path, program string) (string, error) {
	c, err := identify(path, "")
	if err != nil {
		return "", err
	}
	return c.buildInCache(program)
}

func TestEachProgramIsBuiltOnce(t *testing.T) {
	g, icpx := NewWithT(t), compiler(t)
	for range 2 {
		g.Expect(built(icpx, "one")).To(BeARegularFile())
		g.Expect(built(icpx, "two")).To(BeARegularFile())
	}
	g.Expect(os.ReadFile(icpx + ".runs")).To(HaveLen(2))
}

func TestOnlyACompilerThatWorksIsBlamed(t *testing.T) {
	const ifOurs = "grep -q ours program.cpp && "
	for name, c := range map[string]struct {
		fault, want string
		host        bool
	}{
		"refuses all": {
			"echo error: no licence; exit 1", "cannot build a trivial program: error: no licence", true,
		},
		"writes nothing":  {"exit 0", "wrote no executable", true},
		"crashes":         {"kill -SEGV $$", "segmentation fault", true},
		"writes garbage":  {"echo x >program; chmod +x program; exit 0", "does not start: .*exec format error", true},
		"another program": {"cp /bin/true program; exit 0", "does not start", true},
		"no runtime": {
			`printf '#!/bin/sh\necho error while loading libsycl.so; exit 127' >program; chmod +x program; exit 0`,
			"does not start: error while loading libsycl.so", true,
		},
		"fills the disk":   {ifOurs + "{ echo ld: No space left on device; exit 1; }", "No space left", true},
		"is killed":        {ifOurs + "kill -KILL $$", "killed", true},
		"refuses ours":     {ifOurs + "{ echo error: no such member; exit 1; }", "no such member", false},
		"crashes on ours":  {ifOurs + "kill -SEGV $$", "segmentation fault", false},
		"garbles ours":     {ifOurs + "{ cp /bin/false program; exit 0; }", "exit status 1", false},
		"nothing for ours": {ifOurs + "exit 0", "wrote no executable", false},
	} {
		t.Run(name, func(t *testing.T) {
			g, icpx := NewWithT(t), compiler(t)
			g.Expect(os.WriteFile(icpx+".fault", []byte(c.fault), 0o600)).To(Succeed())
			_, err := built(icpx, "ours")
			g.Expect(err).To(MatchError(MatchRegexp(c.want)))
			g.Expect(errors.As(err, new(HostFault))).To(Equal(c.host))

			g.Expect(os.Remove(icpx + ".fault")).To(Succeed())
			g.Expect(built(icpx, "ours")).To(BeARegularFile(), "once it is repaired")
		})
	}
}

func TestADamagedExecutableIsBuiltAgain(t *testing.T) {
	g, icpx := NewWithT(t), compiler(t)
	executable, err := built(icpx, "ours")
	g.Expect(err).To(Succeed())
	g.Expect(os.Truncate(executable, 0)).To(Succeed())
	g.Expect(built(icpx, "ours")).To(Equal(executable))
	g.Expect(starts(executable)).To(Succeed())
}

func TestARebuiltCompilerOrRuntimeBuildsAgain(t *testing.T) {
	g, icpx := NewWithT(t), compiler(t)
	g.Expect(built(icpx, "ours")).To(BeARegularFile())
	for i, file := range []string{"icpx.version", "compiler/clang", "../lib/libsycl.so", "../include/sycl/group.hpp"} {
		file = filepath.Join(filepath.Dir(icpx), file)
		g.Expect(os.MkdirAll(filepath.Dir(file), 0o700)).To(Succeed())
		g.Expect(os.WriteFile(file, []byte("new"), 0o600)).To(Succeed())
		g.Expect(built(icpx, "ours")).To(BeARegularFile())
		g.Expect(os.ReadFile(icpx+".runs")).To(HaveLen(i+2), file)
	}
}

func TestTheCacheKeepsTheProgramsLastUsed(t *testing.T) {
	g := NewWithT(t)
	c, err := identify(compiler(t), "")
	g.Expect(err).To(Succeed())
	oldest, err := c.buildInCache("oldest")
	g.Expect(err).To(Succeed())
	var used string
	for i := range cachedPrograms + 3 {
		g.Expect(c.buildInCache(fmt.Sprint(i))).To(BeARegularFile())
		used, err = c.buildInCache("used")
		g.Expect(err).To(Succeed())
	}
	g.Expect(oldest).NotTo(BeAnExistingFile())
	g.Expect(os.ReadDir(filepath.Dir(filepath.Dir(used)))).To(HaveLen(cachedPrograms))
	g.Expect(os.ReadFile(c.Path+".runs")).To(HaveLen(cachedPrograms+5), "the program in use was built once")
}

func TestTransientProgramsPushOutOnlyEachOther(t *testing.T) {
	g := NewWithT(t)
	c, err := identify(compiler(t), "")
	g.Expect(err).To(Succeed())
	lasting, _ := c.Build("lasting")
	first, _ := c.Build(Transient)
	for i := range cachedPrograms {
		g.Expect(c.Build(fmt.Sprint(i, Transient))).To(BeARegularFile())
	}
	g.Expect(lasting).To(BeARegularFile())
	g.Expect(first).NotTo(BeAnExistingFile())
	g.Expect(c.Build(Transient)).To(BeARegularFile(), "a process builds again what the cache has lost")
}

func TestACompilerIsKnownByItsVersion(t *testing.T) {
	for _, c := range []struct{ version, given, title, flag string }{
		{"Intel(R) oneAPI DPC++/C++ Compiler 2025.3.2 (2025.3.2.20260112)", "", "DPC++ 2025.3.2", "-fsycl"},
		{"acpp\n  AdaptiveCpp version: 25.10.0\n", "", "AdaptiveCpp 25.10.0", "-DNO_KERNEL_BUNDLES"},
		{"clang version 21.0.0git", "", "icpx 21.0.0git", "-fsycl"},
		{"", "-O1 --sycl", "icpx", "--sycl"},
	} {
		g, icpx := NewWithT(t), compiler(t)
		g.Expect(os.WriteFile(icpx+".version", []byte(c.version), 0o600)).To(Succeed())
		g.Expect(identify(icpx, c.given)).To(
			And(HaveField("Title", c.title), HaveField("Flags", ContainElement(c.flag))))
	}
}
