package repro

import (
	"fmt"
	"regexp"
	"strings"

	"clconform/harness/cl"
)

// spelling writes an argument as a maintainer would, or gives "" if it cannot.
type spelling func(r *Recorder, s *step, arg cl.Arg) string

var (
	blocking  = named(booleans)
	flags     = named(memoryFlags)
	enumerant = named(enumerants)
	format    = literal(imageFormat)
	shape     = literal(imageDesc)
)

// parameters gives the spellings of each function's arguments, by position.
var parameters = map[cl.Func]map[int]spelling{
	"clCreateBuffer":                     {1: flags},
	"clCreateBufferWithProperties":       {1: memoryProperties, 2: flags},
	"clCreateSubBuffer":                  {1: flags, 2: enumerant, 3: subBuffer},
	"clCreateImage":                      {1: flags, 2: format, 3: shape},
	"clCreateImageWithProperties":        {1: memoryProperties, 2: flags, 3: format, 4: shape},
	"clCreateImage2D":                    {1: flags, 2: format},
	"clCreateImage3D":                    {1: flags, 2: format},
	"clGetSupportedImageFormats":         {1: flags, 2: enumerant},
	"clCreateSampler":                    {1: named(booleans), 2: enumerant, 3: enumerant},
	"clCreateSamplerWithProperties":      {1: list("cl_sampler_properties", enumerants.name)},
	"clCreateCommandQueue":               {2: named(queueFlags)},
	"clCreateCommandQueueWithProperties": {2: list("cl_queue_properties", enumerants.name)},
	"clSVMAlloc":                         {1: flags},
	"clSetKernelArg":                     {3: kernelValue},
	"clSetUserEventStatus":               {1: named(executions)},
	"clSetEventCallback":                 {1: named(executions)},
	"clEnqueueNDRangeKernel":             {3: sizes, 4: sizes, 5: sizes},
	"clEnqueueReadBuffer":                {2: blocking},
	"clEnqueueWriteBuffer":               {2: blocking},
	"clEnqueueReadBufferRect":            {2: blocking, 3: sizes, 4: sizes, 5: sizes},
	"clEnqueueWriteBufferRect":           {2: blocking, 3: sizes, 4: sizes, 5: sizes},
	"clEnqueueCopyBufferRect":            {3: sizes, 4: sizes, 5: sizes},
	"clEnqueueReadImage":                 {2: blocking, 3: sizes, 4: sizes},
	"clEnqueueWriteImage":                {2: blocking, 3: sizes, 4: sizes},
	"clEnqueueFillImage":                 {3: sizes, 4: sizes},
	"clEnqueueCopyImage":                 {3: sizes, 4: sizes, 5: sizes},
	"clEnqueueCopyImageToBuffer":         {3: sizes, 4: sizes},
	"clEnqueueCopyBufferToImage":         {4: sizes, 5: sizes},
	"clEnqueueMapBuffer":                 {2: blocking, 3: named(mapFlags)},
	"clEnqueueMapImage":                  {2: blocking, 3: named(mapFlags), 4: sizes, 5: sizes},
	"clEnqueueMigrateMemObjects":         {3: named(migrationFlags)},
	"clEnqueueSVMMap":                    {1: blocking, 2: named(mapFlags)},
	"clEnqueueSVMMemcpy":                 {1: blocking},
	"clEnqueueSVMMigrateMem":             {4: named(migrationFlags)},
}

var isQuery = regexp.MustCompile(`^clGet\w+Info(KHR)?$`)

// spellingOf is nil for an argument that has only the plain one.
func spellingOf(c *cl.Call, i int) spelling {
	isFirstNumber := c.Args[i].Kind == cl.IntArg && i > 0 && c.Args[i-1].Kind == cl.ObjectArg
	if isFirstNumber && isQuery.MatchString(string(c.Func)) {
		return enumerant
	}
	return parameters[c.Func][i]
}

func named(f family) spelling {
	return func(_ *Recorder, _ *step, arg cl.Arg) string { return f.name(arg.Value) }
}

var sizes = list("size_t", number)

// list spells an array of 64-bit numbers.
func list(element string, name func(uint64) string) spelling {
	return func(_ *Recorder, _ *step, arg cl.Arg) string {
		if arg.Block == nil || len(arg.Block.Bytes) == 0 {
			return ""
		}
		return fmt.Sprintf("(%s[]){%s}", element, strings.Join(words(arg.Block.Bytes, 8, name), ", "))
	}
}

func literal(l layout) spelling {
	return func(r *Recorder, s *step, arg cl.Arg) string {
		if arg.Block == nil || len(arg.Block.Bytes) != l.size {
			return ""
		}
		return fmt.Sprintf("&(%s)%s", l.name, r.initialiser(s, l, arg.Block))
	}
}

func subBuffer(r *Recorder, s *step, arg cl.Arg) string {
	if arg.Block != nil && len(arg.Block.Links) > 0 {
		return literal(tensorView)(r, s, arg)
	}
	return literal(bufferRegion)(r, s, arg)
}

// memoryProperties is a variable, since a query's answer may be held against it.
func memoryProperties(r *Recorder, s *step, arg cl.Arg) string {
	b := arg.Block
	if b == nil || len(b.Bytes) == 0 {
		return ""
	}
	items := words(b.Bytes, 8, enumerants.name)
	for _, link := range b.Links {
		items[link.Offset/8] = "(cl_mem_properties)" + r.linked(s, link)
	}
	name := r.fresh("properties")
	r.declare(s, name, name, b, fmt.Sprintf("cl_mem_properties %s[] = {%s};", name, strings.Join(items, ", ")))
	return name
}

func kernelValue(_ *Recorder, _ *step, arg cl.Arg) string {
	if b := arg.Block; b != nil && len(b.Links) == 0 && len(b.Bytes) > 0 && len(b.Bytes) <= shortList {
		return wordList(b.Bytes, 4)
	}
	return ""
}
