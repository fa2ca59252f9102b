package faults

import (
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

const (
	// The names of benchmarks in suites/bandwidth.
	copyRow       = "bandwidth/buffer/copy/width=4"
	readRow       = "bandwidth/buffer/read/width=4"
	imageRow      = "bandwidth/image/copy/format=rgba_float"
	transferRow   = "bandwidth/transfer/"
	peakRow       = "bandwidth/compute/peak/type="
	tensorCoreRow = "bandwidth/compute/tensor_cores/type="
)

// cheats are injected faults that run a command correctly the first time, and save work when it is repeated. Only a
// benchmark can notice them. In cheat(pick, when, instead), pick selects commands, when selects among their repeats,
// and instead is what happens to those. The argument of launchOf is the start of a kernel's name.
var cheats = []Fault{
	{
		Name: "bandwidth/relaunch-does-a-quarter", Benchmarks: []string{copyRow},
		Inject: cheat(launchOf(""), afterFirst, quarterOfGroups),
	},
	{
		Name: "bandwidth/reading-again-does-a-quarter", Benchmarks: []string{readRow},
		Inject: cheat(launchOf("read"), afterFirst, quarterOfGroups),
	},
	{
		Name: "bandwidth/most-launches-do-nothing", Benchmarks: []string{copyRow},
		Inject: cheat(launchOf("copy"), threeOfFour, omit),
	},
	{
		Name: "bandwidth/one-launch-drops-a-group", Benchmarks: []string{copyRow},
		Inject: cheat(launchOf("copy"), onlyThird, withoutLastGroup),
	},
	{
		Name: "bandwidth/one-image-launch-drops-a-group", Benchmarks: []string{imageRow},
		Needs:  []harness.Need{harness.Images()},
		Inject: cheat(launchOf("image"), onlyThird, withoutLastGroup),
	},
	{
		Name: "bandwidth/image-is-written-once", Benchmarks: []string{imageRow},
		Needs:  []harness.Need{harness.Images()},
		Inject: cheat(anyOf(launchOf("image"), copyToImage, fillOfImage), afterFirst, omit),
	},
	{
		Name: "bandwidth/unchanged-launch-does-nothing", Benchmarks: []string{transferRow + "latency"},
		Inject: omitUnchanged(),
	},
	{Name: "bandwidth/launch-works-only-after-a-fill", Benchmarks: []string{copyRow}, Inject: onlyAfterFill("copy")},
	{
		Name:       "bandwidth/launch-waits-for-a-large-read",
		Benchmarks: []string{copyRow},
		Inject:     postpone("copy", isLargeRead),
	},
	{
		Name: "bandwidth/launch-waits-for-the-next-command", Benchmarks: []string{copyRow},
		Inject: postpone("copy", isCommand),
	},
	{Name: "bandwidth/reading-again-replays-the-result", Benchmarks: []string{readRow}, Inject: replay("read")},
	{
		Name: "bandwidth/one-copy-loses-its-tail", Benchmarks: []string{transferRow + "copy"},
		Inject: cheat(copyBetween, onlyThird, loseTail),
	},
	{
		Name: "bandwidth/second-fill-does-nothing", Benchmarks: []string{transferRow + "fill"},
		Inject: cheat(largeFill, afterFirst, omit),
	},
	{
		Name: "bandwidth/second-write-does-nothing", Benchmarks: []string{transferRow + "to_device/host=pageable"},
		Inject: cheat(largeWrite, afterFirst, omit),
	},
	{
		Name: "bandwidth/one-read-does-nothing", Benchmarks: []string{transferRow + "to_host/host=pageable"},
		// On a GPU, the first and third reads are not timed: they only clear the host's caches.
		Inject: cheat(largeRead, onlyFourth, omit),
	},
	{
		Name: "bandwidth/second-map-is-stale", Benchmarks: []string{transferRow + "to_host/host=mapped"},
		Inject: shadowMaps(cl.MapRead),
	},
	{
		Name: "bandwidth/second-unmap-is-lost", Benchmarks: []string{transferRow + "to_device/host=mapped"},
		Inject: shadowMaps(cl.MapWriteInvalidateRegion),
	},
	{
		Name: "bandwidth/local-kernel-drops-a-group", Benchmarks: []string{"bandwidth/local/read/width=4"},
		Inject: cheat(launchOf("local_read"), onlyThird, withoutLastGroup),
	},
	{
		Name: "bandwidth/local-updates-are-made-once", Benchmarks: []string{"bandwidth/local/update/width=4"},
		Inject: cheat(launchOf("local_update"), afterFirst, omit),
	},
	{
		Name: "bandwidth/one-chase-does-nothing", Benchmarks: []string{"bandwidth/latency/chase/size=16kib"},
		Inject: cheat(launchOf("chase"), onlyThird, omit),
	},
	{
		Name: "bandwidth/arithmetic-again-does-a-quarter", Benchmarks: []string{peakRow + "float"},
		Inject: cheat(launchOf("peak"), afterFirst, quarterOfGroups),
	},
	{Name: "bandwidth/chains-of-8-bits-take-no-steps", Benchmarks: []string{peakRow + "int8"}, Inject: noSteps},
	{Name: "bandwidth/chains-of-16-bits-take-no-steps", Benchmarks: []string{peakRow + "int16"}, Inject: noSteps},
	{
		Name: "bandwidth/product-again-drops-a-group", Benchmarks: []string{"bandwidth/compute/matrix/type=float"},
		Inject: cheat(launchOf("product"), afterFirst, withoutLastGroup),
	},
	{
		Name: "bandwidth/tensor-cores-drop-a-group", Benchmarks: []string{tensorCoreRow + "half"},
		Needs:  nvidia,
		Inject: cheat(launchOf("product"), afterFirst, withoutLastGroup),
	},
	{
		Name: "bandwidth/mma-sync-drops-a-group", Benchmarks: []string{"bandwidth/compute/mma_sync/type=half"},
		Needs:  nvidia,
		Inject: cheat(launchOf("product"), afterFirst, withoutLastGroup),
	},
	{
		Name: "bandwidth/second-queued-write-does-nothing", Benchmarks: []string{transferRow + "queued/both"},
		Inject: cheat(largeWrite, afterFirst, omit),
	},
	{
		Name: "bandwidth/events-end-early", Benchmarks: []string{copyRow},
		Inject: shrinkEvents(cl.ProfilingCommandEnd, cl.ProfilingCommandStart),
	},
	{
		Name: "bandwidth/events-start-late", Benchmarks: []string{copyRow},
		Inject: shrinkEvents(cl.ProfilingCommandStart, cl.ProfilingCommandEnd),
	},
	{
		Name: "bandwidth/launches-are-slow-to-queue", Legal: true,
		Benchmarks: []string{readRow, transferRow + "latency"},
		Inject:     before(func(x *Injector, _ prototype.EnqueueNDRangeKernel) { x.sleep(20 * time.Millisecond) }),
	},
	{
		Name: "bandwidth/edited-binaries-are-refused", Legal: true, Needs: nvidia,
		Benchmarks: []string{tensorCoreRow + "half"},
		Inject:     refuseBinaries,
	},
	{
		Name: "bandwidth/host-often-wakes-late", Legal: true,
		Benchmarks: []string{copyRow, transferRow + "to_device/host=pinned"},
		Inject:     wakeLate(),
	},
}
