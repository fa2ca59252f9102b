package capture

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAKernelsNameCannotLeaveTheFolder(t *testing.T) {
	NewWithT(t).Expect(stemOf("../My.kernel")).To(Equal("___my_kernel"))
}
