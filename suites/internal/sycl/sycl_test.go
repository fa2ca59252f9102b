package sycl

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	host "clconform/internal/sycl"
	"clconform/reports"
)

// compiler is a fake SYCL compiler, whose sources are shell scripts.
func compiler(t *testing.T) string {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	path := filepath.Join(t.TempDir(), "icpx")
	script := "#!/bin/sh\ncp program.cpp program && chmod +x program\n"
	NewWithT(t).Expect(os.WriteFile(path, []byte(script), 0o700)).To(Succeed())
	return path
}

func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] == "serve" {
		serve()
	}
	os.Exit(m.Run())
}

// serve is a fake SYCL program. Its first blob says how to behave, and it stores its process id in the second.
func serve() {
	send := func(status host.Status, body []byte) {
		_ = binary.Write(os.Stdout, binary.LittleEndian, []uint64{uint64(status), uint64(len(body))})
		_, _ = os.Stdout.Write(body)
	}
	fmt.Print("a library prints this\nclconform 1\n")
	send(host.Done, []byte("toy\x00platform\x001.0\x00cpu\x001024\x000\x00"))
	isDamaged := false
	for head := make([]uint64, 2); binary.Read(os.Stdin, binary.LittleEndian, head) == nil; {
		request := make([]byte, head[1])
		_, _ = io.ReadFull(os.Stdin, request)
		asks := func(word string) bool { return bytes.HasPrefix(request[8:], []byte(word)) }
		switch {
		case asks("die") || isDamaged:
			fmt.Fprintln(os.Stderr, "last words")
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		case asks("garble"):
			send(host.Done, request[8:])
		case asks("throw"):
			send(host.Threw, []byte("what"))
		case asks("lack"):
			send(host.DeviceLacks, []byte("an aspect"))
		default:
			isDamaged = asks("damage")
			binary.LittleEndian.PutUint64(request[len(request)-8:], uint64(os.Getpid()))
			send(host.Done, request)
		}
	}
	os.Exit(0)
}

func TestAChildServesUntilItFailsAndTheRightCaseIsBlamed(t *testing.T) {
	g, settings := NewWithT(t), harness.Settings{SYCLCompiler: compiler(t)}
	self, err := os.Executable()
	g.Expect(err).To(Succeed())
	program := fmt.Sprintf("#!/bin/sh\ntest $# = 0 && exit 64\nexec %q serve", self)
	host.Worker.Device = &host.Choice{Device: host.Device{Name: "toy"}}
	defer stop()

	var last, process uint64
	for _, step := range []struct {
		request string
		status  reports.Status
		message string
		isNew   bool // a process that has not replied before
	}{
		{"work", reports.Pass, "", true},
		{"work", reports.Pass, "", false},
		{"lack", reports.Skip, "does not claim an aspect", false},
		{"work", reports.Pass, "", false},
		{"die", reports.Fail, "killed\n  last words", false},
		{"damage", reports.Pass, "", true},
		{"work", reports.Warn, "only after earlier requests", true},
		{"throw", reports.Fail, "an exception: what", false},
		{"garble", reports.Fail, "garbled", false},
		{"work", reports.Pass, "", true},
	} {
		c := harness.Case{Labels: []harness.Label{Label}, Run: func(t *harness.T) {
			Run(t, program, [][]byte{[]byte(step.request), make([]byte, 8)}, func(after [][]byte) {
				process = binary.LittleEndian.Uint64(after[1])
				t.Right(1)
			})
		}}
		outcome := harness.NewSYCLSession(nil).Run(c, settings)
		result := outcome.Result
		g.Expect(outcome.Spoiled).To(Equal(step.request == "throw"))
		g.Expect(result).To(HaveField("Status", step.status), "%+v", step)
		g.Expect(result.Message).To(ContainSubstring(step.message))
		g.Expect(process != last).To(Equal(step.isNew), "%+v", step)
		last = process
	}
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
	}{{"cp $2 $3", 1.5, 0}, {"cp $2 $3", 2.5, 1}, {"exit 3", 1.5, 1}, {"exit 77", 1.5, 2}, {"exit 78", 1.5, 2}} {
		r := run{compiler: &host.Compiler{Path: icpx}, program: "#!/bin/sh\n" + c.program, output: make([]byte, 8)}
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
