package cl_test

import (
	"errors"
	"fmt"
	"log"

	"clconform/harness/cl"
	"clconform/internal/fakedriver"
)

// This fills a part of a buffer and reads the buffer back. A program would get its driver from [cl.Load].
func Example() {
	platforms, err := cl.Platforms(fakedriver.New())
	if err != nil {
		log.Fatal(err)
	}
	context, err := platforms[0].Devices[0].Open()
	if err != nil {
		log.Fatal(err)
	}
	release := context.Scope()

	content := []byte("........")
	buffer, err := context.NewBuffer(cl.MemCopyHostPtr, len(content), content)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(buffer.Fill([]byte("ab"), 2, 4), buffer.Read(0, content), string(content))
	fmt.Println(buffer.Read(4, content))
	if err := errors.Join(release(), context.Release()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// <nil> <nil> ..abab..
	// clEnqueueReadBuffer: CL_INVALID_VALUE (-30)
}

// A driver that wraps another sees every call, and can read or change its arguments by name.
func ExampleDriverFunc() {
	next := fakedriver.New()
	tracer := cl.DriverFunc(func(c *cl.Call) {
		next.Do(c)
		if c.Func == "clCreateBuffer" {
			fmt.Println(c.Func, "of", c.Arg("size").Value, "bytes:", c.Code)
		}
	})
	context, err := fakedriver.Open(tracer)
	if err != nil {
		log.Fatal(err)
	}
	_, _ = context.NewBuffer(cl.MemReadWrite, 0, nil)
	// Output: clCreateBuffer of 0 bytes: CL_INVALID_BUFFER_SIZE (-61)
}
