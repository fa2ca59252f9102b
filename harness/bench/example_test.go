package bench_test

import (
	"bytes"
	"fmt"

	"clconform/harness"
	"clconform/harness/bench"
)

// fillSpeed measures the bandwidth of clEnqueueFillBuffer.
var fillSpeed = harness.Test[int]{
	Name:   "vendor/fill_speed",
	Rule:   harness.API("Filling Buffer Objects"),
	Params: harness.Each("mib", 1, 16),
	Labels: harness.Always[int, harness.Label]("bandwidth"), // `clconform bench` runs the cases with this label
	Run: func(t *harness.T, mib int) {
		size := mib << 20
		t.Require(harness.Allocation(size))
		zeros, want := make([]byte, size), bytes.Repeat([]byte{7}, size)
		buffer := t.Buffer(zeros)
		where := func(i int) string { return fmt.Sprint("byte ", i) }
		bench.Measure(t, bench.Work{
			Bytes: size,
			Run:   func(bench.Launch) error { return buffer.Fill([]byte{7}, 0, size) },
			Scrub: func() { harness.Do(buffer.Write(0, zeros)) },
			Verify: func(bench.Launch) {
				t.Equal("a fill stores the wrong bytes", harness.Uint8, t.Read(buffer, size), want, where)
			},
		})
	},
}

// Pass the suite to cli.Main to run it on a device.
func Example() {
	suite := harness.Suite{fillSpeed}
	for _, c := range suite.Cases() {
		fmt.Println(c.Name, c.Labels)
	}
	// Output:
	// vendor/fill_speed/mib=1 [vendor bandwidth]
	// vendor/fill_speed/mib=16 [vendor bandwidth]
}
