package faults_test

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"testing"

	"clconform/harness"
	"clconform/internal/selftest/faults"
	"clconform/internal/sycl"
	"clconform/suites/kernelwriter"
)

func isOfKernel(f faults.Fault) bool { return strings.HasPrefix(f.Under, "sycl/kernel/") }

// A case of sycl/kernel asks about the device first, so without a compiler it makes no request that a fault could
// change. These stand for a request and its reply.
func TestEachFaultOfSYCLKernelsHasCasesAndChangesALaunch(t *testing.T) {
	cases := kernelwriter.SYCLSuite.Cases()
	reply, _ := binary.Append(nil, binary.LittleEndian, []uint32{1 << 31, 0xffffffff, 0x3fc00000})
	for _, f := range faults.All() {
		if !isOfKernel(f) {
			continue
		}
		changed := false
		for _, memory := range []string{"buffer", "usm"} {
			request := sycl.Options{
				"memory": memory, "launch": true, "a0_in_offset": 8, "a0_in_stride1": 64, "a1_member_dim0": 3,
				"global0": 12, "local0": 4, "global1": 3, "local1": 3, "global2": 2, "local2": 2,
			}
			options, blob := maps.Clone(request), bytes.Clone(reply)
			if f.SYCL.Before != nil {
				f.SYCL.Before(options)
			} else {
				f.SYCL.After(options, [][]byte{blob})
			}
			changed = changed || !maps.Equal(options, request) || !bytes.Equal(blob, reply)
		}
		notices := func(c harness.Case) bool { return c.Quick && strings.HasPrefix(c.Name, f.Under) }
		if !changed || !slices.ContainsFunc(cases, notices) {
			t.Errorf("%s changes nothing, or has no case", f.Name)
		}
	}
}
