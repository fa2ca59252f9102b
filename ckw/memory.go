package ckw

import "clconform/reference/tile"

// This file has the Writer's tensor arguments and local memory. A [Tile] is a small matrix whose rows are OpenCL
// vectors. A tile.Sampler says how coordinates map to a tensor and what happens at its borders.

// Tensor is a tensor argument of the kernel.
type Tensor struct {
	writer *Writer
	index  int // in the program's Tensors
}

func (w *Writer) argument(a tile.Argument) Tensor {
	w.program.Tensors = append(w.program.Tensors, a)
	return Tensor{w, len(w.program.Tensors) - 1}
}

// Buffer declares a tensor argument that lies in a buffer of less than 2 GiB.
// Tensors are numbered in the order of their declaration.
func (w *Writer) Buffer(name string, t tile.Type) Tensor {
	return w.argument(tile.Argument{Name: name, Type: t})
}

// Image declares a tensor argument of Half or Float that lies in an RGBA 2D
// image. It moves rows of width 4, and is either loaded or stored.
func (w *Writer) Image(name string, t tile.Type) Tensor {
	return w.argument(tile.Argument{Name: name, Type: t, Image: true})
}

// Component returns a read-only Int32 scalar that describes the tensor. Each
// component in use becomes an argument of the kernel.
func (t Tensor) Component(c tile.Component) Tile {
	if t.writer == nil {
		return Tile{}
	}
	return t.writer.declare(tile.Tile{
		Name: c.String(), Kind: tile.Parameter, Type: tile.Int32, Height: 1, Width: 1, Tensor: t.index, Component: c,
	})
}

// At is a place in a tensor, in Int32 scalars. A coordinate left out is 0.
type At struct {
	// Y is the tensor row of the tile's first row. For an indirect access it is a
	// column that gives the tensor row of each of the tile's rows.
	X, Y, Z, Batch Tile
	// Dilation is the distance in y between the tile's rows, 1 if left out.
	Dilation Tile
}

func (w *Writer) access(op tile.Op, t Tensor, s tile.Sampler, at At) (tile.Stmt, []Tile) {
	if t.writer != w {
		w.fail("%v: the tensor was not declared by this writer", op)
	}
	if at.Dilation == (Tile{}) {
		at.Dilation = w.Int(1)
	} else if at.Y.Height() > 1 {
		w.fail("%v: an indirect access by %v takes no dilation", op, at.Y)
	}
	coordinates := []Tile{at.X, at.Y, at.Z, at.Batch, at.Dilation}
	for i, c := range coordinates {
		if c == (Tile{}) {
			coordinates[i] = w.Int(0)
		}
	}
	return tile.Stmt{Op: op, Tensor: t.index, Sampler: s}, coordinates
}

// Load fills dst from a tensor. at selects the tensor's rows: consecutive ones, rows at a fixed step (Dilation), or a
// list.
func (w *Writer) Load(dst Tile, from Tensor, s tile.Sampler, at At) {
	stmt, coordinates := w.access(tile.Load, from, s, at)
	w.add(stmt, dst, coordinates...)
}

// Store writes src to a tensor. at selects the tensor's rows, as for [Writer.Load].
func (w *Writer) Store(to Tensor, src Tile, s tile.Sampler, at At) {
	stmt, coordinates := w.access(tile.Store, to, s, at)
	w.add(stmt, Tile{}, append(coordinates, src)...)
}

// Local is a tile in local memory, shared by a work-group.
type Local struct{ tile Tile }

// Local declares a tile in local memory. It starts unset.
func (w *Writer) Local(name string, t tile.Type, height, width int) Local {
	return Local{w.declare(tile.Tile{Name: name, Kind: tile.Local, Type: t, Height: height, Width: width})}
}

// LoadLocal fills dst from the rows of a local tile that start at the Int32 scalar row.
func (w *Writer) LoadLocal(dst Tile, from Local, row Tile) {
	w.add(tile.Stmt{Op: tile.LoadLocal}, dst, from.tile, row)
}

// StoreLocal writes src to the rows of a local tile that start at the Int32 scalar row.
func (w *Writer) StoreLocal(to Local, src, row Tile) {
	w.add(tile.Stmt{Op: tile.StoreLocal}, Tile{}, to.tile, row, src)
}
