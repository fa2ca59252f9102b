package catalogue

import (
	"strings"
	"testing"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/isolate/testdriver"
	"clconform/reference/texel"
	"clconform/reports"
)

// launching builds a kernel of those parameters and statements, and launches one work-group.
func launching(t *harness.T, parameters, statements string, local []int, args ...cl.KernelArg) {
	k := t.Kernel("kernel void k("+parameters+") {"+statements+"}", "", "k")
	harness.Do(k.Launch(cl.Range{Global: local, Local: local}, args...))
}

// parameters lists count of one type.
func parameters(count int, typ string) string {
	var list []string
	for i := range count {
		list = append(list, typ+" "+string(rune('a'+i)))
	}
	return strings.Join(list, ", ")
}

// declaring builds a kernel with count parameters of one type.
func declaring(count int, typ string) func(*harness.T) {
	return func(t *harness.T) { t.Kernel("kernel void k("+parameters(count, typ)+") {}", "", "k") }
}

var oneItem = []int{1}

// excesses each exceed one limit of [oldestEmbedded], and are valid on the driver itself.
var excesses = map[string]func(*harness.T){
	"allocation":    func(t *harness.T) { t.Buffer(make([]byte, mib+1)) },
	"global memory": func(t *harness.T) { t.Buffer(make([]byte, mib)); t.Buffer(make([]byte, 1)) },
	"image size": func(t *harness.T) {
		format := &cl.Format{Order: uint32(texel.RGBA), Type: uint32(texel.UnormInt8)}
		harness.Must(t.CL().NewImage(0, format, &cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: 1, Height: 2049}, nil))
	},
	"work-item size":  func(t *harness.T) { launching(t, "", "", []int{65}) },
	"work-group size": func(t *harness.T) { launching(t, "", "", []int{13, 5}) },
	"local argument":  func(t *harness.T) { launching(t, "local int *p", "*p = 1;", oneItem, cl.Local(kib+4)) },
	"local array": func(t *harness.T) {
		launching(t, "int i", "volatile local int p[257]; p[i] = 1;", oneItem, cl.Value[int32](0))
	},
	"constant buffer": func(t *harness.T) {
		launching(t, "constant int *p", "", oneItem, t.Buffer(make([]byte, kib+4)))
	},
	"constant arguments": declaring(5, "constant int *"),
	"samplers":           declaring(9, "sampler_t"),
	"read images":        declaring(9, "read_only image2d_t"),
	"write images":       declaring(2, "write_only image2d_t"),
	"parameter size": func(t *harness.T) {
		wide := cl.Value(make([]int32, 16)...)
		launching(t, parameters(5, "int16"), "", oneItem, wide, wide, wide, wide, wide)
	},
	"64-bit integers": func(t *harness.T) { launching(t, "", "ulong2 x = 0;", oneItem) },
}

// excess runs the one that its input names.
var excess = harness.Test[struct{}]{
	Name: "test/excess",
	Run: func(t *harness.T, _ struct{}) {
		excesses[string(t.Settings().Input)](t)
		t.Right(1)
	},
}

func TestASmallDeviceEnforcesEachLimit(t *testing.T) {
	for want, device := range map[reports.Status]override{reports.Pass: {}, reports.Fail: oldestEmbedded()} {
		device.apply(t)
		w := testdriver.Worker(t, testdriver.Intel)
		for name := range excesses {
			outcome, err := w.Run(t.Context(), harness.Case{Name: excess.Name}, harness.Settings{Input: []byte(name)})
			if got := outcome.Result; err != nil || got.Status != want {
				t.Errorf("%s: %s, want %s: %v\n%s", name, got.Status, want, err, got.Message)
			}
		}
	}
}
