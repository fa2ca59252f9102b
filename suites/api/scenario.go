package hostapi

import (
	"bytes"
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
)

// A scenario is a short test that is one row of a table.
type scenario struct {
	name  string
	needs []harness.Need
	run   func(s fixture)
}

func (sc scenario) String() string { return sc.name }

func scenarios(name string, rule harness.Rule, rows ...scenario) harness.Declaration {
	return scenariosOf(sharedProgram, name, rule, rows...)
}

// scenariosOf is for rows that share a program other than kernels.cl.
func scenariosOf(program, name string, rule harness.Rule, rows ...scenario) harness.Declaration {
	return harness.Test[scenario]{
		Name: "api/" + name, Rule: rule, Params: harness.Each("", rows...),
		Needs:   func(sc scenario) []harness.Need { return sc.needs },
		Program: func(scenario) string { return program },
		Run:     func(t *harness.T, sc scenario) { sc.run(newFixture(t)) },
	}
}

// words makes a buffer of cl_uint.
func (s fixture) words(values ...uint32) *cl.Mem {
	return harness.Must(s.NewBuffer(copiedFlags, 4*len(values), cl.Bytes(values)))
}

func (s fixture) checkWords(cause string, buffer *cl.Mem, want ...uint32) {
	seen := s.readBack(buffer, 4*len(want))
	s.t.Equal(cause, harness.Uint32, seen, cl.Bytes(want), func(i int) string { return fmt.Sprint("element ", i) })
}

// readBack reads into memory that does not hold zeros, since those may well be the right result.
func (s fixture) readBack(buffer *cl.Mem, size int) []byte {
	seen := bytes.Repeat([]byte{0xa5}, size)
	harness.Do(buffer.Read(0, seen))
	return seen
}

func uintArg(value uint32) cl.KernelArg { return cl.Value(value) }

func items(count int) cl.Range { return cl.Range{Global: []int{count}} }

// counted is what the kernel "store" writes for a number of work-items.
func counted(first uint32, count int) []uint32 {
	values := make([]uint32, count)
	for i := range values {
		values[i] = first + uint32(i)
	}
	return values
}
