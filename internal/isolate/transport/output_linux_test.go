package transport

import (
	"fmt"
	"os"
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhatWasPrintedIsNeverLate(t *testing.T) {
	g := NewWithT(t)
	read, write, err := os.Pipe()
	g.Expect(err).To(Succeed())
	defer read.Close()
	defer write.Close()
	pipe, err := read.SyscallConn()
	g.Expect(err).To(Succeed())
	o := capture(pipe, false, func() {})
	for i := range 1000 {
		o.Reset()
		g.Expect(fmt.Fprintln(write, i)).To(BeNumerically(">", 0))
		g.Expect(o.Tail()).To(Equal(fmt.Sprintln(i)))
	}
}
