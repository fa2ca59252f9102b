package faults

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/sycl"
)

// These faults change what a SYCL program is asked to do, or what it replies. So none needs a build of its own.

// instead makes a program use another value of an option.
func instead(key, right, wrong string) sycl.Fault {
	return sycl.Fault{Before: func(o sycl.Options) {
		if fmt.Sprint(o[key]) == right {
			o[key] = wrong
		}
	}}
}

// offBy adds to a number, if that is not 0.
func offBy(key string, change int) sycl.Fault {
	return sycl.Fault{Before: func(o sycl.Options) {
		if n, _ := o[key].(int); n > 0 {
			o[key] = n + change
		}
	}}
}

// The blobs of the programs for groups, images and built-ins that the faults change.
const (
	itemsBlob   = 0
	colorsBlob  = 2
	resultsBlob = 2
)

// inImageReply changes the 32-bit words that an operation of the image program returns.
func inImageReply(operation string, change func(o sycl.Options, words []uint32)) sycl.Fault {
	return sycl.Fault{After: func(o sycl.Options, blobs [][]byte) {
		if o["operation"] == operation {
			change(o, cl.View[uint32](blobs[colorsBlob]))
		}
	}}
}

// groupItem is the struct Item of the group program.
type groupItem struct{ argument, group, lane, size, maxSize, count, returned *uint32 }

func inEachItem(change func(groupItem)) sycl.Fault {
	return sycl.Fault{After: func(_ sycl.Options, blobs [][]byte) {
		for w := range slices.Chunk(cl.View[uint32](blobs[itemsBlob]), 7) {
			change(groupItem{&w[0], &w[1], &w[2], &w[3], &w[4], &w[5], &w[6]})
		}
	}}
}

// inEachSlot changes the results of a built-in function. Each component has a slot, and each call has perCall slots.
func inEachSlot(change func(i, perCall int, slot *uint64)) sycl.Fault {
	return sycl.Fault{After: func(o sycl.Options, blobs [][]byte) {
		slots := cl.View[uint64](blobs[resultsBlob])
		calls, _ := o["calls"].(int)
		for i := range slots {
			change(i, len(slots)/calls, &slots[i])
		}
	}}
}

// syclFault is a fault that the tests under a path must notice.
func syclFault(name, under string, change sycl.Fault) Fault {
	return Fault{Name: "sycl/" + name, Under: "sycl/" + under, SYCL: change}
}

var syclFaults = []Fault{
	syclFault("bgra-is-rgba", "image/read", instead("format", "b8g8r8a8_unorm", "r8g8b8a8_unorm")),
	syclFault("half-stored-as-unorm", "image/write", instead("format", "r16b16g16a16_sfloat", "r16g16b16a16_unorm")),
	syclFault("mirror-repeats", "image/sample", instead("address", "mirrored_repeat", "repeat")),
	syclFault("clamp-has-no-border", "image/sample", instead("address", "clamp", "clamp_to_edge")),
	syclFault("linear-is-nearest", "image/sample", instead("filter", "linear", "nearest")),
	syclFault("coordinates-always-normalized", "image/sample", instead("coords", "unnormalized", "normalized")),
	syclFault("read-ignores-pitch", "image/pitched/read", ignoresPitch),
	syclFault("write-ignores-pitch", "image/pitched/write", ignoresPitch),
	syclFault("sampler-ignores-pitch", "image/pitched/sample", ignoresPitch),
	syclFault("range-is-too-narrow", "image/query", offBy("width", -1)),
	syclFault("unorm-is-imprecise", "image/read", inImageReply("read", func(o sycl.Options, words []uint32) {
		const half = 0x3f000000
		for i, bits := range words {
			if fmt.Sprint(o["format"]) == "r8g8b8a8_unorm" && o["color"] == "float" && bits&0xff800000 == half {
				words[i] += 3
			}
		}
	})),
	syclFault("accessor-ignores-aspect", "image/aspect", inImageReply("try_accessor", func(_ sycl.Options, w []uint32) {
		w[1] ^= 1
	})),

	syclFault("lanes-repeat", "group/ids", inEachItem(func(it groupItem) { *it.lane &^= 1 })),
	syclFault("short-sub-group-has-full-size", "group/ids", inEachItem(func(it groupItem) { *it.size = *it.maxSize })),
	syclFault("one-sub-group-too-many", "group/ids", inEachItem(func(it groupItem) { *it.count++ })),
	syclFault("barrier-loses-a-round", "group/barrier", offBy("argument", -1)),
	syclFault("broadcast-ignores-id", "group/broadcast", instead("function", "broadcast_id", "broadcast")),
	syclFault("shift-goes-the-other-way", "group/shuffle", instead("function", "shift_right", "shift_left")),
	syclFault("select-is-uniform", "group/shuffle", instead("function", "select", "broadcast_linear_id")),
	syclFault("all-is-any", "group/vote", instead("function", "all_of", "any_of")),
	syclFault("joint-vote-is-over-group", "group/vote", instead("function", "joint_none_of", "none_of")),
	syclFault("exclusive-is-inclusive", "group/combine/exc", instead("function", "exclusive_scan", "inclusive_scan")),
	syclFault("init-is-ignored", "group/combine", instead("init", "true", "false")),
	syclFault("joint-scan-is-not-in-place", "group/combine/joint_inc", instead("in_place", "true", "false")),
	syclFault("joint-scan-returns-last", "group/combine/joint_inc", inEachItem(func(it groupItem) { *it.returned-- })),
	syclFault("striped-is-blocked", "group/move", sycl.Fault{Before: func(o sycl.Options) {
		o["function"] = strings.Replace(fmt.Sprint(o["function"]), "striped", "blocked", 1)
	}}),

	syclFault("rint-rounds-away", "builtin/maths/rint", instead("function", "rint", "round")),
	syclFault("remainder-is-fmod", "builtin/maths/remainder", instead("function", "remainder", "fmod")),
	syclFault("powr-is-pow", "builtin/maths/powr", instead("function", "powr", "pow")),
	syclFault("frexp-stores-one-more", "builtin/maths/frexp", inEachSlot(func(i, perCall int, slot *uint64) {
		if i%perCall == perCall-1 {
			*slot++
		}
	})),
	syclFault("float-is-imprecise", "builtin/maths/a", inEachSlot(func(_, _ int, slot *uint64) {
		const half = 0x3f000000
		if *slot>>23 == half>>23 {
			*slot ^= 16
		}
	})),
	syclFault("radians-are-degrees", "builtin/common/radians", instead("function", "radians", "degrees")),
	syclFault("distance-is-dot", "builtin/geometric/distance", instead("function", "distance", "dot")),
	syclFault("true-is-minus-one", "builtin/relational/is", inEachSlot(func(_, _ int, slot *uint64) {
		if *slot == 1 {
			*slot = math.MaxUint64
		}
	})),
	syclFault("any-is-all", "builtin/relational/any", instead("function", "any", "all")),
	syclFault("hadd-rounds-up", "builtin/integer/hadd", instead("function", "hadd", "rhadd")),
	syclFault("convert-ignores-mode", "builtin/convert", sycl.Fault{Before: func(o sycl.Options) {
		o["function"] = strings.TrimSuffix(fmt.Sprint(o["function"]), "_rtp")
	}}),
}

// syclFaultsElsewhere must be noticed by the SYCL cases of the suites subgroup and bandwidth.
var syclFaultsElsewhere = []Fault{
	{Name: "sycl/group-load-has-wrong-pitch", Under: "subgroup/sycl/staging/tiles", SYCL: offBy("columns_a", -4)},
	{Name: "sycl/tile-has-wrong-pitch", Under: "subgroup/sycl/plain_staging/tiles", SYCL: offBy("columns_b", -4)},
	{Name: "sycl/product-lacks-a-step", Under: "subgroup/sycl/plain_staging/product", SYCL: offBy("steps", -1)},
	{Name: "sycl/read-skips-a-group", Under: "bandwidth/sycl/buffer/read", SYCL: offBy("groups", -1)},
	{Name: "sycl/copy-skips-a-group", Under: "bandwidth/sycl/buffer/copy", SYCL: offBy("groups", -1)},
	{Name: "sycl/staging-has-wrong-pitch", Under: "bandwidth/sycl/staging", SYCL: offBy("columns_a", -4)},
	{Name: "sycl/one-repeat-is-short", Benchmarks: []string{syclCopy}, SYCL: shortensThirdLaunch()},
	{Name: "sycl/timer-counts-microseconds", Benchmarks: []string{syclCopy}, SYCL: inTimes(func(times []uint64) {
		for i := range times {
			times[i] /= 1000
		}
	})},
	{Name: "sycl/kernel-starts-late", Benchmarks: []string{syclCopy}, SYCL: inTimes(func(times []uint64) {
		const submit, start, end = 0, 1, 2
		times[start] = times[end] - (times[end]-times[start])/10
		times[submit] = times[start]
	})},
}

const syclCopy = "bandwidth/sycl/buffer/copy/width=4"

// shortensThirdLaunch leaves out a work-group of a benchmark, but neither in its first repeat nor in its last.
func shortensThirdLaunch() sycl.Fault {
	launches := 0
	return sycl.Fault{Before: func(o sycl.Options) {
		if groups, ok := o["groups"].(int); ok {
			if launches++; launches == 3 {
				o["groups"] = groups - 1
			}
		}
	}}
}

// inTimes changes the timestamps of a benchmark's kernel, which are the last blob of its request.
func inTimes(change func(times []uint64)) sycl.Fault {
	return sycl.Fault{After: func(o sycl.Options, blobs [][]byte) {
		if o["kernel"] != nil {
			change(cl.View[uint64](blobs[len(blobs)-1]))
		}
	}}
}

var ignoresPitch = sycl.Fault{Before: func(o sycl.Options) { o["row_pitch"] = 0 }}
