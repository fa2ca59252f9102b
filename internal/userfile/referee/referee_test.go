package referee

import (
	"testing"

	. "github.com/onsi/gomega"

	"clconform/reports"
)

func TestALaunchThatFailsQuotesItsDriver(t *testing.T) {
	var l Launch
	l.Result = reports.Result{Status: reports.Fail, Message: "the program does not build\nat: -w", Said: "error: no x"}
	NewWithT(t).Expect(l.why()).To(Equal("fail: the program does not build: error: no x"))
}
