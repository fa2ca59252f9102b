package harness_test

import (
	"bytes"
	"fmt"

	"clconform/harness"
)

func printNames(suite harness.Suite) {
	for _, c := range suite.Cases() {
		fmt.Println(c.Name)
	}
}

// This test checks clEnqueueFillBuffer with three sizes of pattern. Pass the suite to cli.Main to run it on a device.
func Example() {
	fill := harness.Test[int]{
		Name:   "vendor/fill",
		Rule:   harness.API("Filling Buffer Objects"),
		Params: harness.Each("size", 1, 4, 16),
		Run: func(t *harness.T, size int) {
			pattern := t.Random(size)
			buffer := t.Buffer(make([]byte, 4*size))
			harness.Do(buffer.Fill(pattern, 0, 4*size))

			seen, want := t.Read(buffer, 4*size), bytes.Repeat(pattern, 4)
			where := func(i int) string { return fmt.Sprint("byte ", i) }
			t.Equal("a fill stores the wrong bytes", harness.Uint8, seen, want, where)
		},
	}
	printNames(harness.Suite{fill})
	// Output:
	// vendor/fill/size=1
	// vendor/fill/size=4
	// vendor/fill/size=16
}

func ExampleCombine() {
	type size struct{ width, height int }
	printNames(harness.Suite{harness.Test[size]{
		Name: "vendor/area",
		Params: harness.Combine(func(p *size) harness.Fields {
			return harness.Fields{
				harness.Vary("width", &p.width, 1, 2),
				harness.Vary("height", &p.height, 1, 2),
			}
		}).Where(func(p size) bool { return p.width >= p.height }),
	}})
	// Output:
	// vendor/area/width=1/height=1
	// vendor/area/width=2/height=1
	// vendor/area/width=2/height=2
}

func ExampleExpand() {
	type element struct{ width, index int }
	printNames(harness.Suite{harness.Test[element]{
		Name: "vendor/swizzle",
		Params: harness.Combine(func(p *element) harness.Fields {
			return harness.Fields{
				harness.Vary("width", &p.width, 4, 16),
				harness.Expand("index", &p.index, func() []int { return []int{0, p.width - 1} }),
			}
		}),
	}})
	// Output:
	// vendor/swizzle/width=4/index=0
	// vendor/swizzle/width=4/index=3
	// vendor/swizzle/width=16/index=0
	// vendor/swizzle/width=16/index=15
}
