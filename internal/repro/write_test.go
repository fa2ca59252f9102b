package repro

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/reports"
)

func TestTheRecordOfARemoteTargetIsNotTrusted(t *testing.T) {
	write := func(steps string) error {
		record := t.TempDir()
		NewWithT(t).Expect(os.WriteFile(filepath.Join(record, stepsFile), []byte(steps), 0o600)).To(Succeed())
		crash := Subject{Remote: true, Result: reports.Result{Status: reports.Crash}}
		_, err := Write(t.Context(), t.TempDir(), record, crash)
		return err
	}
	const first = `{"Func":"clFinish","Call":"status = clFinish(queue);"}` + "\n"
	g := NewWithT(t)
	g.Expect(write(first + `{"Index":1,"Fu`)).To(Succeed())
	g.Expect(write(first + `{"Index":7}`)).To(MatchError(errDamagedRecord))
	g.Expect(write(`{"Func":"clFinish","Files":["../notes"]}`)).To(MatchError(errDamagedRecord))
}
