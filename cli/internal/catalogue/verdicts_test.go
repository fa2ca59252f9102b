package catalogue

import (
	"cmp"
	"strings"
	"testing"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

// Intel's runtime claims OpenCL 3.1, and really is wrong in the first two.
const (
	castOfNaN  = "kernelwriter/cast/convert/from=float/to=uint32/saturate=true/rounding=default/width=4"
	writeOfNaN = "images/write/edge/2d/order=rgba/type=unorm_int8/values=nan/color=natural"

	floatFilter = "images/sample/2d/order=rgba/type=float/filter=linear/address=clamp/coords=normalized"
	arrayWrite  = "images/write/2d_array/order=rgba/type=float/access=write_only/color=natural"
	read3D      = "images/read/3d/order=rgba/type=float/access=read_only/color=natural"
	farLinear   = "images/sample/far/2d/order=rgba/type=float/filter=linear/address=clamp_to_edge/coords=unnormalized"
	farVolume   = "images/sample/far/3d/order=rgba/type=float/filter=linear/address=clamp_to_edge/coords=unnormalized"
	farNearest  = "images/sample/far/2d/order=rgba/type=float/filter=nearest/address=clamp_to_edge/coords=unnormalized"

	noDescriptor = "images/query/bad_descriptor/null_descriptor"
	smallPitch   = "images/query/bad_descriptor/row_pitch_too_small"
	tooWide      = "images/query/bad_descriptor/too_wide"

	printScalars = "kernelwriter/print/plain/type=uint8/width=1"
	printFields  = "kernelwriter/print/field/type=uint8/width=1"
	printMost    = "kernelwriter/print/base/type=uint64/width=16"

	floatProduct = "kernelwriter/op/elementwise/op=mul/type=float/edges=true"
	floatFloor   = "kernelwriter/op/elementwise/op=floor/type=float/edges=true"
	charSum      = "kernelwriter/op/elementwise/op=add/type=int8/edges=true"
	charMaximum  = "kernelwriter/op/elementwise/op=max/type=int8/edges=true"
	largeLocals  = "kernelwriter/control/barrier/live_vectors/group=128x1x1/build=optimised"

	paddedInBuffer = "kernelwriter/language/layout/padded/in=global/build=optimised"
	paddedArgument = "kernelwriter/language/layout/nested/in=argument/build=optimised"
	packedInBuffer = "kernelwriter/language/layout/packed/in=global/build=optimised"
	privateStruct  = "kernelwriter/language/pointer/into=private/generic=false/build=optimised"
	storeOfThree   = "kernelwriter/builtin/vstore/type=char/width=3/form=global"
	idsInHelper    = "subgroup/layout/helper"

	imageAsBuffer = "commands/reject/image/image_read_as_buffer"
	nullAsBuffer  = "commands/reject/transfer/read_of_null"
)

// variable captures a variable of an emitted kernel.
const variable = `(t\d+_[\w.]+)`

// plusZeros has products and floors lose the sign of a zero.
func plusZeros(embedded bool) override {
	return override{
		Embedded:    embedded,
		Pattern:     `(t\d+_result\w*) = (t[\w.]+ \* t[\w.]+|floor\(.*\));`,
		Replacement: "$1 = ($2) + 0.0f;",
	}
}

func TestVerdictsFollowTheRuleAndTheClaims(t *testing.T) {
	type verdicts map[string]reports.Status
	for name, c := range map[string]struct {
		driver   testdriver.Name // Intel's by default
		override override
		fault    string
		build    harness.BuildMode
		want     verdicts
	}{
		"NaN from 3.1 on": {want: verdicts{castOfNaN: reports.Fail, writeOfNaN: reports.Fail}},
		"NaN before 3.1": {
			override: override{Version: "3.0"},
			want:     verdicts{castOfNaN: reports.Warn, writeOfNaN: reports.Warn},
		},
		"another wrong value beside a NaN": {
			override: override{Version: "3.0", Pattern: `convert_uint4_sat\(.*\)`, Replacement: "min($0, 0xfffffffeu)"},
			want:     verdicts{castOfNaN: reports.Fail},
		},
		"narrow vectors that saturate": {
			override: override{
				Pattern:     `(t\d+_result\w*) = ` + variable + ` \+ ` + variable + `;`,
				Replacement: "$1 = sizeof $1 > 1 ? add_sat($2, $3) : $2 + $3;",
			},
			want: verdicts{charSum: reports.Warn, charMaximum: reports.Pass},
		},
		"far coordinates that wrap": {
			fault: "images/coordinates-wrap-at-16-bits",
			want:  verdicts{farLinear: reports.Warn, farNearest: reports.Fail},
		},
		"near coordinates among far ones": {
			fault: "images/half-texel-lost-in-depth",
			want:  verdicts{farVolume: reports.Fail},
		},
		"another code from 3.1 on": {
			override: override{ImageCode: cl.InvalidValue},
			want:     verdicts{noDescriptor: reports.Pass, smallPitch: reports.Pass, tooWide: reports.Fail},
		},
		"another code before 3.1": {
			override: override{Version: "3.0", ImageCode: cl.InvalidValue},
			want:     verdicts{noDescriptor: reports.Fail, smallPitch: reports.Fail},
		},
		"embedded images before 2.0": {
			override: override{Version: "1.2", Embedded: true, Sizes: map[cl.Param]int{cl.DeviceImage3DMaxWidth: 0}},
			want:     verdicts{floatFilter: reports.Skip, arrayWrite: reports.Skip, read3D: reports.Skip},
		},
		"embedded images from 2.0 on": {
			override: override{Embedded: true},
			want:     verdicts{floatFilter: reports.Pass, arrayWrite: reports.Pass, read3D: reports.Pass},
		},
		"zeros of the embedded profile": {
			override: plusZeros(true),
			want:     verdicts{floatProduct: reports.Pass, floatFloor: reports.Fail},
		},
		"zeros of the full profile": {override: plusZeros(false), want: verdicts{floatProduct: reports.Fail}},
		"the least printf buffer": {
			override: override{
				Embedded: true,
				Sizes:    map[cl.Param]int{cl.DevicePrintfBufferSize: 1024},
				Printing: truncated,
			},
			want: verdicts{printMost: reports.Pass, printFields: reports.Pass},
		},
		"too little local memory": {
			override: override{Sizes: map[cl.Param]int{cl.DeviceLocalMemSize: 1000}},
			want:     verdicts{largeLocals: reports.Skip},
		},
		"structs with more padding": {
			override: override{
				Pattern:     `((?:struct|union) (?:window )?\{.*;) \}( s\d| item|;)`,
				Replacement: "$1 int more[3]; }$2",
			},
			want: verdicts{
				paddedInBuffer: reports.Warn, paddedArgument: reports.Warn, packedInBuffer: reports.Pass,
				"kernelwriter/random/language/batch=1/build=optimised": reports.Warn,
				privateStruct: reports.Pass, storeOfThree: reports.Pass, idsInHelper: reports.Pass,
			},
		},
		"structs with too little padding": {
			fault: "kernelwriter/struct-members-misaligned",
			want:  verdicts{paddedInBuffer: reports.Fail},
		},
		"a compiler without noinline": {
			override: override{Pattern: `\A`, Replacement: "#undef __has_attribute\n#define noinline @\n"},
			want: verdicts{
				idsInHelper: reports.Pass,
				"subgroup/function/core/sub_group_reduce_add/type=int/setting=helper/group=128": reports.Pass,
				"kernelwriter/language/helper/early_return/inlining=noinline/build=optimised":   reports.Pass,
			},
		},
		"an image that is read as a buffer": {want: verdicts{imageAsBuffer: reports.Warn}},
		"a crash on an invalid object": {
			override: override{Fatal: "clEnqueueReadBuffer"},
			want:     verdicts{imageAsBuffer: reports.Warn, nullAsBuffer: reports.Crash},
		},
		"intermixed text": {override: override{Printing: intermixed}, want: verdicts{printScalars: reports.Pass}},
		"lost text":       {override: override{Printing: firstLine}, want: verdicts{printScalars: reports.Fail}},
		"modules without a compiler": {
			override: override{Embedded: true, NoCompiler: true},
			want: verdicts{
				"commands/build/module":                  reports.Skip,
				"commands/build/constant/type=uint":      reports.Skip,
				"commands/build/bad_constant/unknown_id": reports.Skip,
			},
		},
		"an undefined function that links": {
			driver: testdriver.Oclgrind,
			want:   verdicts{"commands/build/bad_source/missing_function": reports.Warn},
		},
		"a sample keeps the run's path": {
			fault: "images/linked-program-loses-a-group",
			build: harness.Linked,
			want: verdicts{
				"images/build/write/build=unoptimised": reports.Fail,
				"images/build/write/build=reloaded":    reports.Pass,
			},
		},
		"no views of one type": {
			driver: testdriver.PoCL7,
			want:   verdicts{"tensor_ext/view/create/type=bfloat16": reports.Warn},
		},
		"no views of any type": {
			driver:   testdriver.PoCL7,
			override: override{RefuseViews: true},
			want: verdicts{
				"tensor_ext/view/create/type=int8": reports.Fail,
				"tensor_ext/view/origin":           reports.Skip,
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.override.apply(t)
			config := testdriver.Config(t, cmp.Or(c.driver, testdriver.Intel))
			config.Fault = c.fault
			w := isolate.NewWorker(config)
			defer w.Close()
			for name, want := range c.want {
				listed, _ := findListed(name)
				outcome, err := w.Run(t.Context(), listed, harness.Settings{Seed: 1, Build: c.build})
				if got := outcome.Result; err != nil || got.Status != want {
					t.Errorf("%s: %s, want %s: %v\n%s", name, got.Status, want, err, got.Message)
				}
			}
		})
	}
}

func TestAFailureSaysWhereTheCTSDemandsLess(t *testing.T) {
	override{Sizes: map[cl.Param]int{cl.DeviceImage2DMaxWidth: 8192}}.apply(t)
	listed, _ := findListed("images/query/claim/image2d_max_width")
	outcome, err := testdriver.Worker(t, testdriver.Intel).Run(t.Context(), listed, harness.Settings{Seed: 1})
	got := outcome.Result
	if err != nil || got.Status != reports.Fail || !strings.Contains(got.Message, "OpenCL-CTS demands only 8192") {
		t.Errorf("%s: %v\n%s", got.Status, err, got.Message)
	}
}
