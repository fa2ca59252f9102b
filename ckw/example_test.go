package ckw_test

import (
	"fmt"
	"log"

	"clconform/ckw"
	"clconform/reference/tile"
)

// A rectifier that changes a tensor in place, two rows of four to a work-item.
func Example() {
	w := ckw.New("relu")
	data := w.Buffer("data", tile.Float)
	y, v := w.Tile("y", tile.Int32, 1, 1), w.Tile("v", tile.Float, 2, 4)
	w.GlobalID(y, 0)
	w.Apply(y, tile.Mul, y, w.Int(2))
	w.If(y, tile.GreaterEqual, data.Component(tile.Dim1), w.Return)
	w.Load(v, data, tile.Sampler{}, ckw.At{Y: y})
	w.Apply(v, tile.Max, v, ckw.Scalar(w, tile.Float, 0))
	w.Store(data, v, tile.Sampler{}, ckw.At{Y: y})

	kernel, err := w.Emit()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(kernel.Source)
	// Output:
	// #pragma OPENCL FP_CONTRACT OFF
	//
	// kernel void ckw_relu(
	//     global uchar *a0_data,
	//     int a0_data_offset,
	//     int a0_data_stride1,
	//     int a0_data_dim1)
	// {
	//     int t0_y;
	//     float4 t1_v_0, t1_v_1;
	//
	//     t0_y = get_global_id(0);
	//     t0_y = t0_y * 2;
	//     if (t0_y >= a0_data_dim1) {
	//         return;
	//     }
	//     t1_v_0 = vload4(0, (global const float *)(a0_data + a0_data_offset + t0_y * a0_data_stride1));
	//     t1_v_1 = vload4(0, (global const float *)(a0_data + a0_data_offset + (t0_y + 1) * a0_data_stride1));
	//     t1_v_0 = fmax(t1_v_0, (float4)(0x0p+00f));
	//     t1_v_1 = fmax(t1_v_1, (float4)(0x0p+00f));
	//     vstore4(t1_v_0, 0, (global float *)(a0_data + a0_data_offset + t0_y * a0_data_stride1));
	//     vstore4(t1_v_1, 0, (global float *)(a0_data + a0_data_offset + (t0_y + 1) * a0_data_stride1));
	// }
}

// The interpreter gives every result that a conforming device may compute.
func ExampleWriter_Program() {
	w := ckw.New("root")
	out, v := w.Buffer("out", tile.Float), w.Tile("v", tile.Float, 1, 2)
	w.Apply(v, tile.Sqrt, ckw.Constant(w, tile.Float, []float64{2, -1}))
	w.Store(out, v, tile.Sampler{}, ckw.At{})

	program, err := w.Program()
	if err != nil {
		log.Fatal(err)
	}
	one := [3]int{1, 1, 1}
	result, err := tile.Device{}.Run(program,
		tile.Launch{Global: one, Local: one, Tensors: []tile.Tensor{tile.NewTensor(tile.Float, 2)}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Tensors[0][0].Float, result.Tensors[0][1].Float)
	// Output: [1.4142133, 1.4142139] NaN
}

func ExampleWriter_Apply_mistake() {
	w := ckw.New("wrong")
	a, b := w.Tile("a", tile.Float, 1, 4), w.Tile("b", tile.Int32, 1, 4)
	w.Apply(a, tile.Add, a, b)
	_, err := w.Emit()
	fmt.Println(err)
	// Output: add(a float[1x4] <- a float[1x4], b int32[1x4]): the operands must have one type
}

// A style writes the same program in another way.
func ExampleStyle() {
	w := ckw.New("count")
	out, i := w.Buffer("out", tile.Int32), w.Tile("i", tile.Int32, 1, 1)
	w.Assign(i, w.Int(0))
	w.For(ckw.Loop{Counter: i, Compare: tile.Less, Limit: w.Int(16), Step: tile.Add, By: w.Int(1)}, func() {
		w.Store(out, i, tile.Sampler{}, ckw.At{X: i})
	})

	program, err := w.Program()
	if err != nil {
		log.Fatal(err)
	}
	spellings := []ckw.Spelling{ckw.HexLiteral, ckw.Underscores, ckw.Increment}
	kernel, err := ckw.Style{Spellings: spellings, Seed: 1}.Emit(program)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(kernel.Source)
	// Output:
	// #pragma OPENCL FP_CONTRACT OFF
	//
	// __kernel void ckw_count(
	//     global uchar *a0_out,
	//     int a0_out_offset)
	// {
	//     int t0_i;
	//
	//     t0_i = 0x0;
	//     for (; t0_i < 0x10; ++t0_i) {
	//         *(__global int *)(a0_out + a0_out_offset + t0_i * 4) = t0_i;
	//     }
	// }
}
