package ckw_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"clconform/ckw"
	"clconform/reference/tile"
)

func ExampleStyle_EmitSYCL() {
	w := ckw.New("double")
	data := w.Buffer("data", tile.Int32)
	y, v := w.Tile("y", tile.Int32, 1, 1), w.Tile("v", tile.Int32, 1, 4)
	w.GlobalID(y, 0)
	w.Load(v, data, tile.Sampler{}, ckw.At{Y: y})
	w.Apply(v, tile.ShiftLeft, v, w.Int(1))
	w.Store(data, v, tile.Sampler{}, ckw.At{Y: y})
	program, err := w.Program()
	if err != nil {
		log.Fatal(err)
	}
	kernel, err := ckw.Style{}.EmitSYCL(program, ckw.USM)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(kernel.Source) // ckw.SYCLPrelude() must come before it
	// Output:
	// namespace ckw::ckw_double {
	//
	// struct Kernel {
	//     Pointer argument0;
	//     int argument1;
	//     int argument2;
	//     void operator()(sycl::nd_item<3> item) const;
	// };
	//
	// void Kernel::operator()(sycl::nd_item<3> item) const
	// {
	//     uint8_t *a0_data = (uint8_t *)&argument0[0];
	//     int a0_data_offset = argument1;
	//     int a0_data_stride1 = argument2;
	//     int32_t t0_y{};
	//     int32x4 t1_v{};
	//
	//     t0_y = item.get_global_id(2);
	//     t1_v = load<4>((const int32_t *)(a0_data + a0_data_offset + t0_y * a0_data_stride1));
	//     t1_v = shift_left(t1_v, int32x4(1));
	//     store(t1_v, (int32_t *)(a0_data + a0_data_offset + t0_y * a0_data_stride1));
	// }
	//
	// void launch(sycl::queue &queue, sycl::nd_range<3> range, const std::vector<Bytes> &bytes)
	// {
	//     Arguments arguments(queue, bytes, true, {0});
	//     arguments.submit([&](sycl::handler &h) {
	//         h.parallel_for<Kernel>(range, Kernel{
	//             arguments.memory<Pointer>(0, h),
	//             arguments.value<int>(1),
	//             arguments.value<int>(2),
	//         });
	//     });
	// }
	// }
}

// inSYCL returns the source of a program, or else the error.
func inSYCL(style ckw.Style, write func(*ckw.Writer)) string {
	w := ckw.New("p")
	write(w)
	p, err := w.Program()
	if err != nil {
		return "invalid: " + err.Error()
	}
	k, err := style.EmitSYCL(p, ckw.Buffers)
	if err != nil {
		return err.Error()
	}
	return k.Source
}

func TestSYCLAvoidsWhatCPlusPlusLeavesUndefined(t *testing.T) {
	for want, write := range map[string]func(*ckw.Writer){
		"multiply(t0_v, t0_v)": func(w *ckw.Writer) {
			v := w.Tile("v", tile.Uint16, 1, 2)
			w.Apply(v, tile.Mul, v, v)
		},
		"t0_v.swizzle<1, 2>() = int32x2(t0_v.swizzle<0, 1>());": func(w *ckw.Writer) {
			v := w.Tile("v", tile.Int32, 1, 4)
			w.Assign(v.View(0, 1, 1, 2), v.View(0, 0, 1, 2))
		},
		"_u).bytes + 2 + 1 * 2)": func(w *ckw.Writer) {
			short := tile.Vector(tile.Int16, 1)
			inner := w.Aggregate(tile.Aggregate{Members: []tile.Form{tile.Vector(tile.Int8, 1), short.Array(2)}})
			union := w.Aggregate(tile.Aggregate{Union: true, Members: []tile.Form{tile.Vector(tile.Int64, 1), inner}})
			element := w.Object("u", tile.PrivateSpace, union).Member(1).Member(1).Index(w.Int(1))
			w.Read(w.Tile("v", tile.Int16, 1, 1), element)
		},
	} {
		if got := inSYCL(ckw.Style{}, write); !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
}

func TestWhatSYCLHasNoFormForIsRefused(t *testing.T) {
	for want, got := range map[string]string{
		"the spelling restrict": inSYCL(ckw.Style{Spellings: []ckw.Spelling{ckw.Restrict}}, func(*ckw.Writer) {}),
		"the operation print":   inSYCL(ckw.Style{}, func(w *ckw.Writer) { w.Printf("text") }),
		"a tensor in an image": inSYCL(ckw.Style{}, func(w *ckw.Writer) {
			w.Load(w.Tile("v", tile.Float, 1, 4), w.Image("in", tile.Float), tile.Sampler{}, ckw.At{})
		}),
	} {
		if got != "SYCL has no form for "+want {
			t.Errorf("%s: %s", want, got)
		}
	}
}
