package tile_test

import (
	"fmt"

	"clconform/reference/tile"
)

// The interpreter gives exact integers, intervals for inexact floats, and an error for undefined behaviour.
// Package ckw has examples of whole programs.
func ExampleDevice_Evaluate() {
	var device tile.Device
	add := tile.Operation{Op: tile.Add, From: tile.Int32, To: tile.Int32}
	sum, _ := device.Evaluate(add, tile.Value{Int: 40}, tile.Value{Int: 2})
	fmt.Println(sum.Int)

	_, err := device.Evaluate(add, tile.Value{Int: 1<<31 - 1}, tile.Value{Int: 1})
	fmt.Println(err)

	sqrt := tile.Operation{Op: tile.Sqrt, From: tile.Float, To: tile.Float}
	root, _ := device.Evaluate(sqrt, tile.Float.Value(0x41100000)) // 9.0f
	fmt.Println(root.Float.Contains(3), root.Float.Contains(3+0x1p-22), root.Float.Contains(3.001))
	// Output:
	// 42
	// undefined behaviour: add of 2147483647 and 1 overflows int32
	// true true false
}
