package hostapi

import (
	_ "embed"
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file checks the atomic functions of OpenCL C 2.0 with every memory order and memory scope, and the fences.

//go:embed extension_atomics.cl
var atomicsSource string

// hasLanguage2 needs a version of OpenCL C that has the atomic types.
var hasLanguage2 = harness.Need{Feature: "OpenCL C 2.0 or later", Met: func(d *cl.Device) bool {
	return d.Language() != ""
}}

var has64BitAtomics = harness.Need{Feature: "both extensions for 64-bit atomics", Met: func(d *cl.Device) bool {
	return d.Has("cl_khr_int64_base_atomics") && d.Has("cl_khr_int64_extended_atomics")
}}

// hasSubGroupFunctions needs the sub-group functions of Khronos in OpenCL C.
var hasSubGroupFunctions = harness.Extension("cl_khr_subgroups", "__opencl_c_subgroups")

// A memoryOrder is a way to order a store before the update of a counter, and a load after it. Fences supply what the
// order of the update lacks.
type memoryOrder struct {
	name                       string
	update, load, store        string
	releaseFence, acquireFence string
	feature                    string
	fenceCapability            int
}

func (o memoryOrder) String() string { return o.name }

const (
	acqRelFeature, acqRelFences = "__opencl_c_atomic_order_acq_rel", constants.DeviceAtomicOrderAcqRel
	seqCstFeature, seqCstFences = "__opencl_c_atomic_order_seq_cst", constants.DeviceAtomicOrderSeqCst
)

var memoryOrders = []memoryOrder{
	{"relaxed", "relaxed", "relaxed", "relaxed", "release", "acquire", "", acqRelFences},
	{"acq_rel_fences", "relaxed", "relaxed", "relaxed", "acq_rel", "acq_rel", "", acqRelFences},
	{"seq_cst_fences", "relaxed", "relaxed", "relaxed", "seq_cst", "seq_cst", seqCstFeature, seqCstFences},
	{"acquire", "acquire", "acquire", "relaxed", "release", "", acqRelFeature, acqRelFences},
	{"release", "release", "relaxed", "release", "", "acquire", acqRelFeature, acqRelFences},
	{"acq_rel", "acq_rel", "acquire", "release", "", "", acqRelFeature, 0},
	{"seq_cst", "seq_cst", "seq_cst", "seq_cst", "", "", seqCstFeature, 0},
	// The functions without "_explicit" have this order, and the scope of the device.
	{"implicit", "seq_cst", "seq_cst", "seq_cst", "", "", seqCstFeature, 0},
}

type memoryScope struct {
	name, constant  string
	needs           []harness.Need
	fenceCapability int
}

func (m memoryScope) String() string { return m.name }

var deviceScope = needs(harness.LanguageFeature("__opencl_c_atomic_scope_device"))

var memoryScopes = []memoryScope{
	{"sub_group", "sub_group", needs(hasSubGroupFunctions), 0},
	{"work_group", "work_group", nil, constants.DeviceAtomicScopeWorkGroup},
	{"device", "device", deviceScope, constants.DeviceAtomicScopeDevice},
	// A function that is given no scope has that of the device.
	{"default", "device", deviceScope, constants.DeviceAtomicScopeDevice},
	{
		"all_devices", "all_svm_devices", needs(harness.LanguageFeature("__opencl_c_atomic_scope_all_devices")),
		constants.DeviceAtomicScopeAllDevices,
	},
}

// ordering is a case of the test of memory orders.
type ordering struct {
	order memoryOrder
	scope memoryScope
	space string
	typ   harness.Scalar
}

func (o ordering) needs() []harness.Need {
	list := append(needs(hasLanguage2), o.scope.needs...)
	if o.order.feature != "" {
		list = append(list, harness.LanguageFeature(o.order.feature))
	}
	if o.typ.Size() == 8 {
		list = append(list, has64BitAtomics)
	}
	if o.order.fenceCapability != 0 {
		list = append(list, requiredIn2("fences of this order and scope", 200, cl.DeviceAtomicFenceCapabilities,
			o.order.fenceCapability|o.scope.fenceCapability))
	}
	return list
}

func (o ordering) inLocal() bool { return o.space == "local" }

func (o ordering) options(d *cl.Device) string {
	options := []string{
		d.Language(), fmt.Sprintf("-D T=%v -D ATOMIC_T=atomic_%[1]v -D STEPS=%d", o.typ, atomicSteps),
		"-D SCOPE=memory_scope_" + o.scope.constant,
	}
	for _, order := range [][2]string{
		{"ORDER", o.order.update}, {"LOAD_ORDER", o.order.load}, {"STORE_ORDER", o.order.store},
		{"RELEASE_FENCE", o.order.releaseFence}, {"ACQUIRE_FENCE", o.order.acquireFence},
	} {
		if macro, name := order[0], order[1]; name != "" {
			options = append(options, "-D "+macro+"=memory_order_"+name)
		}
	}
	withinGroup := o.scope.name == "sub_group" || o.scope.name == "work_group" || o.inLocal()
	return strings.Join(options, " ") + harness.DefineIf(o.typ.Size() == 8, "WIDE") +
		harness.DefineIf(o.inLocal(), "IN_LOCAL") + harness.DefineIf(o.order.name == "implicit", "IMPLICIT") +
		harness.DefineIf(o.scope.name == "default", "DEFAULT_SCOPE") +
		harness.DefineIf(o.scope.name == "sub_group", "TEAM_IS_SUB_GROUP") +
		harness.DefineIf(!withinGroup, "TEAM_IS_RANGE")
}

// atomicObjects is an argument with some bytes for each work-item, in an address space. Global memory starts as 0.
func atomicObjects(t *harness.T, space string, r cl.Range, size int) cl.KernelArg {
	if space == "local" {
		return cl.Local(r.Local[0] * size)
	}
	return t.Buffer(make([]byte, r.Global[0]*size))
}

// inGroups is a range of several work-groups. Their size is no power of two, unless the kernel's limit is lower.
func inGroups(kernel *cl.Kernel, groups int) cl.Range {
	size := harness.Must(kernel.LongestGroup(0, 24))
	return cl.Range{Global: []int{groups * size}, Local: []int{size}}
}

const atomicSteps = 17

// eachFunction is the model of the kernel each_function, for one work-item.
func eachFunction[T int32 | uint32 | int64 | uint64](in []T) (out []T) {
	object := in[2]
	out = append(out, in[0], in[1])
	for i, update := range []func(a, b T) T{
		func(a, b T) T { return a + b }, func(a, b T) T { return a - b }, func(a, b T) T { return a | b },
		func(a, b T) T { return a ^ b }, func(a, b T) T { return a & b },
		func(a, b T) T { return min(a, b) }, func(a, b T) T { return max(a, b) },
	} {
		out = append(out, object)
		object = update(object, in[3+i])
	}
	const no, yes = 0, 1
	return append(out, no, object, yes, in[11], in[12], no, yes, no)
}

func modelOf[T int32 | uint32 | int64 | uint64](in []byte) []byte {
	var out []T
	for all := cl.View[T](in); len(all) > 0; all = all[atomicSteps:] {
		out = append(out, eachFunction(all)...)
	}
	return cl.Bytes(out)
}

var atomicModels = map[harness.Scalar]func([]byte) []byte{
	harness.Int32: modelOf[int32], harness.Uint32: modelOf[uint32],
	harness.Int64: modelOf[int64], harness.Uint64: modelOf[uint64],
}

func (o ordering) checkEachFunction(t *harness.T, kernel *cl.Kernel) {
	r := inGroups(kernel, 2)
	in := t.Random(r.Global[0] * atomicSteps * o.typ.Size())
	out := t.Buffer(t.Random(len(in)))
	objects, flags := atomicObjects(t, o.space, r, o.typ.Size()), atomicObjects(t, o.space, r, 4)
	harness.Do(kernel.Launch(r, out, t.Buffer(in), objects, flags))
	want := atomicModels[o.typ](in)
	t.Equal("an atomic function returns or stores the wrong value", o.typ, t.Read(out, len(in)), want,
		func(i int) string { return fmt.Sprintf("out[%d] of work-item %d", i%atomicSteps, i/atomicSteps) })
}

func (o ordering) checkMessages(t *harness.T, kernel *cl.Kernel) {
	const messageSize = 8
	r := inGroups(kernel, 64)
	// The messages of a whole work-group take under 5 KiB. Those of 9 work-items fit the embedded profile's 1 KiB.
	if t.Device().Int(cl.DeviceLocalMemSize) < 5<<10 && r.Local[0] > 9 {
		r = cl.Range{Global: []int{64 * 9}, Local: []int{9}}
	}
	in := t.Random(4 * r.Global[0])
	out := t.Buffer(make([]byte, len(in)))
	// There are as many teams as work-items at most.
	counters := atomicObjects(t, o.space, r, o.typ.Size())
	messages := atomicObjects(t, o.space, r, messageSize*r.Local[0])
	harness.Do(kernel.Launch(r, out, t.Buffer(in), counters, messages))
	t.Equal("an update is lost, or a store before a release is not seen after the acquire", harness.Uint32,
		t.Read(out, len(in)), in, func(i int) string { return fmt.Sprint("the message of work-item ", i) })
}

// isQuick chooses two builds that have all the optional features between them, one that needs none of them, and one
// for each of the other types.
func (o ordering) isQuick() bool {
	switch fmt.Sprint(o.order, " ", o.scope, " ", o.space, " ", o.typ) {
	case "acq_rel device global uint", "seq_cst all_devices global uint", "relaxed work_group local uint":
		return true
	}
	return o.typ != harness.Uint32 && o.order.name == "relaxed" && !o.inLocal()
}

var atomicOrders = harness.Test[ordering]{
	Name: "api/language/atomic",
	Rule: harness.OpenCLC("Atomic Functions"),
	Params: harness.Combine(func(o *ordering) harness.Fields {
		return harness.Fields{
			harness.Vary("order", &o.order, memoryOrders...),
			harness.Vary("scope", &o.scope, memoryScopes...),
			harness.Vary("in", &o.space, "global", "local"),
			harness.Vary("type", &o.typ, harness.Uint32, harness.Int32, harness.Uint64, harness.Int64),
		}
	}).Where(func(o ordering) bool {
		if o.order.name == "implicit" {
			return o.scope.name == "default"
		}
		return o.typ == harness.Uint32 || o.order.name == "relaxed" && o.scope.name == "work_group"
	}).QuickOnly(ordering.isQuick),
	Needs:   ordering.needs,
	Program: func(o ordering) string { return fmt.Sprint("api/language/atomic/", o.order, o.scope, o.space, o.typ) },
	Run: func(t *harness.T, o ordering) {
		options := o.options(t.Device())
		t.Sub("each function", func() { o.checkEachFunction(t, t.Kernel(atomicsSource, options, "each_function")) })
		t.Sub("messages", func() { o.checkMessages(t, t.Kernel(atomicsSource, options, "pass_messages")) })
	},
}
