package cl

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAMissingLoaderGivesASentence(t *testing.T) {
	_, err := load("libNoSuchOpenCL.so.1")
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("install one, such as")))
}

func TestNothingNewerThanThePlatformIsCalled(t *testing.T) {
	c := &Context{Device: &Device{Version: 120}, driver: DriverFunc(func(*Call) { t.Error("the driver was called") })}
	_, err := c.NewBufferWithProperties(nil, MemReadWrite, 4, nil)
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("needs OpenCL 3.0")))
}

func TestErrorsNameTheCallAndTheCode(t *testing.T) {
	for want, answer := range map[string]Call{
		"clCreateBuffer: CL_INVALID_VALUE (-30)":                                {Code: InvalidValue},
		"clCreateBuffer: status -1138":                                          {Code: -1138},
		"clCreateBuffer: CL_SUCCESS (0) with a NULL result":                     {},
		"clCreateBuffer: CL_INVALID_VALUE (-30) with a result that is not NULL": {Code: InvalidValue, Result: 1},
	} {
		driver := DriverFunc(func(c *Call) { c.Code, c.Result = answer.Code, answer.Result })
		c := &Context{Device: &Device{Version: 120}, driver: driver, tracker: new(tracker)}
		_, err := c.NewBuffer(MemReadWrite, 4, nil)
		NewWithT(t).Expect(err).To(MatchError(want))
	}
}
