package said_test

import (
	"testing"

	"clconform/internal/text/said"
)

func TestTheFirstErrorOfALog(t *testing.T) {
	for _, c := range []struct{ log, want string }{
		{
			"Compilation started\n1:7:3: warning: unused\n1:9:12: error: no function 'abs'\n1:10:1: error: more",
			"error: no function 'abs'",
		},
		{
			"error: /tmp/cache/tempfile_a1B2.cl:3:5: t12_sum is in ckw_seed7 at 0x7f00aa10\nDevice cpu failed to build",
			"error: NAME is in NAME at ADDRESS",
		},
		{
			"ptxas application ptx input, line 41; error   : Illegal operand\n",
			"ptxas application ptx input; error : Illegal operand",
		},
		{
			"Error(s) while linking:\nCannot find symbol foo in kernel library",
			"Cannot find symbol foo in kernel library",
		},
		{"<kernel>:2:1: error: \x1b[2J", `error: \x1b[2J`},
		{"\n \n", ""},
	} {
		if got := said.InLog(c.log); got != c.want {
			t.Errorf("%q gives %q, want %q", c.log, got, c.want)
		}
	}
}

func TestTheMessageOfACrash(t *testing.T) {
	for _, c := range []struct {
		output     string
		deliberate bool
		want       string
	}{
		{
			"clconform: ../src/lib/a.c:12: f: Assertion `n < 4' failed.\nAborting", true,
			"a.c:12: f: Assertion `n < 4' failed.",
		},
		{"LLVM ERROR: Cannot select\nIn function: test", true, "LLVM ERROR: Cannot select"},
		{
			"thread 'q' (171) panicked at /src/x/mod.rs:28:5:\nno room\nnote: run with", true,
			"panicked at mod.rs:28:5: no room",
		},
		{"panicked at a.rs:1:\nx\nfree(): invalid pointer", true, "the heap is damaged: free(): invalid pointer"},
		{"starting\ncannot go on", true, "cannot go on"},
		{"Error! UNREACHABLE executed: no mask\nPLEASE submit a report", true, "Error! UNREACHABLE executed: no mask"},
		{"starting", false, ""},
		{"no room\nPLEASE submit a bug report\nStack dump:\n0. x", true, "no room"},
		{"PLEASE submit a bug report", true, ""},
	} {
		if got := said.AtDeath(c.output, c.deliberate); got != c.want {
			t.Errorf("%q gives %q, want %q", c.output, got, c.want)
		}
	}
}

func TestMessagesOfOneBugHaveOneKey(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"error: no function 'abs' of width 3", "error: no function 'clz' of width 16", true},
		{said.AtDeath("corrupted size vs. prev_size", true), said.AtDeath("realloc(): invalid next size", true), true},
		{"Assertion `a < b' failed", "Assertion `c < d' failed", false},
		{"SIGSEGV in libx.so+0x1234", "SIGSEGV in libx.so+0x5678", false},
	} {
		if same := said.Key(c.a) == said.Key(c.b); same != c.same {
			t.Errorf("%q and %q: the same is %v", c.a, c.b, same)
		}
	}
}
