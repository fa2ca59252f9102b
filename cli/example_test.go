package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"clconform/cli"
	"clconform/harness"
)

// This is the main function of a program that is clconform with one more test. "PROGRAM list acme" shows the test's two
// cases, and "PROGRAM run acme" runs them.
func Example() {
	suite := harness.Suite{harness.Test[int]{
		Name:   "acme/buffer/round_trip",
		Rule:   harness.API("Reading, Writing and Copying Buffer Objects"),
		Params: harness.Each("size", 16, 4096),
		Run: func(t *harness.T, size int) {
			want := t.Random(size)
			got := t.Read(t.Buffer(want), size)
			where := func(i int) string { return fmt.Sprint("byte ", i) }
			t.Equal("a buffer returns the wrong bytes", harness.Uint8, got, want, where)
		},
	}}
	cli.Main(suite)
}

// Main exits the process, so the example runs in a child process.
func TestTheExampleListsItsCases(t *testing.T) {
	const inChild = "CLCONFORM_TEST_EXAMPLE"
	if os.Getenv(inChild) != "" {
		os.Args = []string{"acme", "list", "acme"}
		Example()
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), inChild+"=1")
	out, err := child.CombinedOutput()
	want := "acme/buffer/round_trip/size=16\nacme/buffer/round_trip/size=4096\n"
	if err != nil || string(out) != want {
		t.Errorf("got %q (%v), want %q", out, err, want)
	}
}
