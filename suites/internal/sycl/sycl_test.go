package sycl

import (
	"encoding/binary"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
)

// compiler is a fake SYCL compiler. Its executable is the source if that is a shell script, and otherwise a script that
// only starts. It counts its runs in a file, and first runs the file icpx.fault, if there is one.
func compiler(t *testing.T) string {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	path := filepath.Join(t.TempDir(), "icpx")
	script := `#!/bin/sh
printf x >>"$0.runs"
test -e "$0.fault" && . "$0.fault"
if grep -q '^#!' program.cpp; then cp program.cpp program; else printf '#!/bin/sh\nexit 64' >program; fi
chmod +x program
`
	NewWithT(t).Expect(os.WriteFile(path, []byte(script), 0o700)).To(Succeed())
	return path
}

func TestEachProgramIsBuiltOnce(t *testing.T) {
	g, icpx := NewWithT(t), compiler(t)
	for range 2 {
		g.Expect(buildInCache(icpx, "one")).To(BeARegularFile())
		g.Expect(buildInCache(icpx, "two")).To(BeARegularFile())
	}
	g.Expect(os.ReadFile(icpx+".runs")).To(HaveLen(4), "each after the trivial program")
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
			_, err := buildInCache(icpx, "ours")
			g.Expect(err).To(MatchError(MatchRegexp(c.want)))
			g.Expect(errors.As(err, new(hostFault))).To(Equal(c.host))

			g.Expect(os.Remove(icpx + ".fault")).To(Succeed())
			g.Expect(buildInCache(icpx, "ours")).To(BeARegularFile(), "once it is repaired")
		})
	}
}

func TestADamagedExecutableIsBuiltAgain(t *testing.T) {
	g, icpx := NewWithT(t), compiler(t)
	executable, err := buildInCache(icpx, "ours")
	g.Expect(err).To(Succeed())
	g.Expect(os.Truncate(executable, 0)).To(Succeed())
	g.Expect(buildInCache(icpx, "ours")).To(Equal(executable))
	g.Expect(start(executable)).To(Succeed())
}

func TestExportJudgesItsOwnRun(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("there is no C compiler")
	}
	icpx := compiler(t)
	for _, c := range []struct {
		program string
		value   float32
		status  int
	}{{"cp $3 $4", 1.5, 0}, {"cp $3 $4", 2.5, 1}, {"exit 3", 1.5, 1}, {"exit 77", 1.5, 2}, {"exit 78", 1.5, 2}} {
		r := run{program: "#!/bin/sh\n" + c.program, output: make([]byte, 8)}
		r.input = binary.LittleEndian.AppendUint32(make([]byte, 4), math.Float32bits(c.value))
		want := [][]harness.Range{{harness.Bits(7)}, {harness.Between(1, 2)}}
		x := r.export(harness.Check{Got: harness.Values{Scalar: harness.Float, Seen: r.output[4:], Want: want}})
		cmd := exec.Command("sh", "-c", x.Command)
		cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "SYCL_COMPILER="+icpx)
		for name, content := range x.Files {
			if err := os.WriteFile(filepath.Join(cmd.Dir, name), content, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if printed, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != c.status {
			t.Errorf("%+v: got %v\n%s", c, cmd.ProcessState, printed)
		}
	}
}
