package ckw_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "clconform/ckw"
	"clconform/reference/tile"
)

func TestMistakesAreNamed(t *testing.T) {
	var f, i, s Tile
	for want, write := range map[string]func(*Writer){
		"mod(f float[2x4] <- f float[2x4], f float[2x4]): it is not defined on float": func(w *Writer) {
			w.Apply(f, tile.Mod, f, f)
		},

		"one type":            func(w *Writer) { w.Apply(f, tile.Add, f, i) },
		"takes 2 operands":    func(w *Writer) { w.Apply(f, tile.Add, f) },
		"not an element-wise": func(w *Writer) { w.Apply(f, tile.Barrier) },
		"the condition must":  func(w *Writer) { w.Apply(f, tile.Select, f, f, f) },
		"a truth value":       func(w *Writer) { w.Apply(f, tile.Less, f, f) },
		"or 1":                func(w *Writer) { w.Assign(i, i.View(0, 0, 2, 2)) },
		"before it is read":   func(w *Writer) { w.Apply(f, tile.Add, f, f.Row(0)) },
		"read-only":           func(w *Writer) { w.Assign(w.Int(1), s) },
		"operand is missing":  func(w *Writer) { w.Assign(f, Tile{}) },
		"another writer":      func(w *Writer) { w.Assign(s, New("other").Int(1)) },
		"reaches outside":     func(w *Writer) { w.Assign(s, i.Row(0).At(1, 0)) },
		"saturates":           func(w *Writer) { w.Cast(f, i, tile.Conversion{Saturate: true}) },
		"MxK and NxK":         func(w *Writer) { w.MatMul(f, f, f) },
		"two scalars":         func(w *Writer) { w.If(i, tile.Less, i, nil) },
		"add or subtract": func(w *Writer) {
			w.For(Loop{Counter: s, Compare: tile.Less, Limit: s, Step: tile.Mul, By: s}, nil)
		},
		"directly follow":     func(w *Writer) { b := w.If(s, tile.Less, s, nil); w.Return(); b.Else(w.Return) },
		"already has one":     func(w *Writer) { b := w.If(s, tile.Less, s, nil); b.Else(w.Return); b.Else(w.Return) },
		"dimension from 0":    func(w *Writer) { w.GlobalID(s, 3) },
		"cannot hold 128":     func(w *Writer) { Scalar(w, tile.Int8, 128) },
		"cannot hold 1e+30":   func(w *Writer) { Scalar(w, tile.Uint64, 1e30) },
		"rows have 1 and 2":   func(w *Writer) { Constant(w, tile.Int8, []int{1}, []int{1, 2}) },
		"width one of":        func(w *Writer) { w.Tile("five", tile.Float, 1, 5) },
		`name "a; b"`:         func(w *Writer) { w.Tile("a; b", tile.Float, 1, 1) },
		"%d cannot print":     func(w *Writer) { w.Printf("%d", f.Row(0)) },
		"no valid conversion": func(w *Writer) { w.Printf("%s", s) },
		"names no operand":    func(w *Writer) { w.Raw("$0 = $1;", nil, s) },
		"the tensor's type":   func(w *Writer) { w.Load(i, w.Buffer("b", tile.Float), tile.Sampler{}, At{}) },
		"needs OverlappingM": func(w *Writer) {
			w.Load(f, w.Buffer("b", tile.Float), tile.Sampler{Leftover: 1}, At{})
		},
		"rows of width 4": func(w *Writer) { w.Load(f.At(0, 0), w.Image("b", tile.Float), tile.Sampler{}, At{}) },
		"both loaded and": func(w *Writer) {
			image := w.Image("b", tile.Float)
			w.Load(f, image, tile.Sampler{}, At{})
			w.Store(image, f, tile.Sampler{}, At{})
		},
	} {
		w := New("k")
		f, i, s = w.Tile("f", tile.Float, 2, 4), w.Tile("i", tile.Int32, 2, 4), w.Tile("s", tile.Int32, 1, 1)
		write(w)
		if _, err := w.Emit(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	// One comment with no end or trigraph inside, or one call with one string whose every % is doubled.
	safe := regexp.MustCompile(`^    (/\* [ -~]* \*/|printf\("([^"\\%?\n]|%%|\\[n"\\?]|\\[0-3][0-7]{2})*"\);)\n$`)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("*/?\\\"%\n\rdé\u2028 "))).Draw(t, "text")
		w := New("k")
		w.Comment(text)
		w.Print(text)
		k, err := w.Emit()
		if err != nil {
			t.Fatal(err)
		}
		_, body, _ := strings.Cut(strings.TrimSuffix(k.Source, "}\n"), "{\n")
		for line := range strings.Lines(body) {
			if !safe.MatchString(line) || line[4] == '/' && strings.Index(line, "*/") != len(line)-3 ||
				strings.Contains(line, "??") {
				t.Fatalf("unsafe line %q", line)
			}
		}
	})
}

// Any statement at all is either refused, or emitted and interpreted without a panic.
func TestArbitraryStatementsNeverPanic(t *testing.T) {
	w := New("k")
	w.Buffer("b", tile.Int32).Component(tile.Dim0)
	w.Assign(w.Tile("i", tile.Int32, 2, 4), w.Int(0))
	w.Assign(w.Tile("f", tile.Float, 2, 4), Scalar(w, tile.Float, 1))
	w.Local("l", tile.Int32, 1, 1)
	start, err := w.Program()
	if err != nil {
		t.Fatal(err)
	}
	const unknownOp tile.Op = 255
	one, small := [3]int{1, 1, 1}, rapid.SampledFrom([]int{1, 1, 1, 1, 1, 1, 0, 2, 4, -1})
	view := rapid.Custom(func(t *rapid.T) tile.View {
		return tile.View{
			Tile:   rapid.SampledFrom([]int{1, 1, 1, 2, 2, 0, 3, 4, 5, 6, -1}).Draw(t, "tile"),
			Row:    small.Draw(t, "row") - 1,
			Column: small.Draw(t, "column") - 1,
			Height: small.Draw(t, "height"),
			Width:  small.Draw(t, "width"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		views := rapid.SliceOfN(view, 7, 7).Draw(t, "views")
		for _, op := range append(tile.Ops(), unknownOp) {
			for n := range 2 * len(views) {
				s := tile.Stmt{
					Op:      op,
					Args:    views[1:][:n/2],
					Compare: tile.Less,
					Step:    tile.Add,
					Dst:     []tile.View{{}, views[0]}[n%2],
				}
				p := *start
				p.Body = append(p.Body[:2:2], s)
				if _, err := Emit(&p); err == nil && op != tile.For {
					_, _ = tile.Device{}.Run(&p,
						tile.Launch{Global: one, Local: one, Tensors: []tile.Tensor{tile.NewTensor(tile.Int32, 4, 2)}})
				}
			}
		}
	})
}
