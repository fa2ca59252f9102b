package hostapi

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/suites/internal/hostcheck"
)

// callingJudge is a C program that exits with the verdict of a judge on three objects.
const callingJudge = `#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>
#define NAME(text) (cl_name_version[]){{1, text}}
#define NUMBER(value) (size_t[]){value}
#define JUDGE(a, b, c) judge((const void *)(const void *[]){a, b, c}, (size_t[]){sizeof a, sizeof b, sizeof c})
%s
int main(void) { return JUDGE(%s) != 0 || JUDGE(%s) != 1; }
`

func TestEachJudgeTellsRightFromWrong(t *testing.T) {
	testdriver.Slow(t, "a C compiler")
	textAmong, _ := hostcheck.TextAmong("", nil, nil)
	for name, row := range map[string]struct{ judge, right, wrong string }{
		"elapsed":    {elapsedJudge, "NUMBER(5), NUMBER(9), NUMBER(4)", "NUMBER(5), NUMBER(8), NUMBER(4)"},
		"terminated": {terminatedJudge, `"ab", NUMBER(3), ""`, `"ab", NUMBER(2), ""`},
		"text among": {textAmong.Export.Judge, `"cd", "ab\0cd", ""`, `"c", "ab\0cd", ""`},
		"unchanged":  {unchangedJudge, `"ab", "ac", ""`, `"ab", "ab", ""`},
		"names":      {unchangedNamesJudge, `NAME("a"), NAME("b"), ""`, `NAME("a\0x"), NAME("a\0y"), ""`},
	} {
		program := filepath.Join(t.TempDir(), "judge")
		command := exec.CommandContext(t.Context(), "sh", "-c", `cc -Werror -x c - -o "$0" && "$0"`, program)
		command.Stdin = strings.NewReader(fmt.Sprintf(callingJudge, row.judge, row.right, row.wrong))
		out, err := command.CombinedOutput()
		NewWithT(t).Expect(err).To(Succeed(), "%s: %s", name, out)
	}
}
