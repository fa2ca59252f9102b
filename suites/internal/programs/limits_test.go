package programs

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"clconform/ckw"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// endlessLoop is a job whose one statement is a loop that does not end.
func endlessLoop() launch.Job {
	p := &tile.Program{Name: "p"}
	counter := declare(p, tile.Tile{Name: "i", Type: tile.Int32, Height: 1, Width: 1})
	zero := scalar(p, tile.Int32, 0)
	p.Body = []tile.Stmt{
		assign(p, counter, 0),
		{Op: tile.For, Dst: counter, Args: []tile.View{counter, zero, zero}, Compare: tile.Equal, Step: tile.Add},
	}
	return launch.Job{Program: p, Launch: tile.Launch{Global: [3]int{1, 1, 1}, Local: [3]int{1, 1, 1}}}
}

func TestDecodeNamesTheLimit(t *testing.T) {
	items := func(j *launch.Job, n int) { j.Global[0], j.Local[0] = n, n }
	addTile := func(j *launch.Job, kind tile.Kind, height int) {
		declare(j.Program, tile.Tile{Name: "t", Kind: kind, Type: tile.Int32, Height: height, Width: 16})
	}
	for _, c := range []struct {
		limit   string
		enlarge func(*launch.Job)
	}{
		{"1048576 rounds", func(*launch.Job) {}},
		{"16777216 steps", func(j *launch.Job) {
			items(j, 64)
			j.Program.Body[1].Body = slices.Repeat([]tile.Stmt{{Op: tile.Barrier}}, 1000)
		}},
		{"65536 work-items", func(j *launch.Job) { j.Global = [3]int{1 << 32, 1 << 32, 1} }},
		{"8192 rows of tiles", func(j *launch.Job) { addTile(j, tile.Local, 1<<16) }},
		{"8192 rows of tiles", func(j *launch.Job) { addTile(j, tile.Private, math.MaxInt) }},
		{"2097152 tile elements", func(j *launch.Job) {
			items(j, 1<<16)
			addTile(j, tile.Private, 1<<12)
		}},
		{"1048576 tensor elements", func(j *launch.Job) {
			huge := [5]int{1, 1 << 30, 1 << 30, 1 << 30, 1}
			j.Tensors = []tile.Tensor{{Dims: huge, Strides: [5]int{1}, Data: []byte{0}}}
		}},
		{"256 tensors", func(j *launch.Job) { j.Program.Tensors = make([]tile.Argument, 257) }},
		{"256 spellings", func(j *launch.Job) { j.Style.Spellings = make([]ckw.Spelling, 257) }},
		{"64 functions", func(j *launch.Job) { j.Program.Functions = make([]tile.Function, 65) }},
		{"64 aggregates", func(j *launch.Job) { j.Program.Aggregates = make([]tile.Aggregate, 65) }},
		{"2097152 bytes", func(j *launch.Job) {
			huge := tile.Vector(tile.Int32, 1).Array(1 << 20)
			declare(j.Program, tile.Tile{Name: "t", Kind: tile.Object, Form: huge, Height: 1, Width: 1})
		}},
		{"4096 statements", func(j *launch.Job) { j.Program.Body = make([]tile.Stmt, 4097) }},
		{"131072 JSON values", func(j *launch.Job) { j.Program.Body = make([]tile.Stmt, 1<<18) }},
		{"32 nested blocks", func(j *launch.Job) {
			for range 32 {
				j.Program.Body = []tile.Stmt{{Op: tile.If, Else: j.Program.Body}}
			}
		}},
		{"raw code", func(j *launch.Job) {
			j.Program.Body = []tile.Stmt{{Op: tile.Return}, {Op: tile.Raw, Text: "}"}}
		}},
	} {
		j := endlessLoop()
		c.enlarge(&j)
		numbered, err := json.Marshal(format1{Program: j.Program, Launch: j.Launch, Style: j.Style})
		if err != nil {
			t.Fatal(err)
		}
		for _, data := range [][]byte{numbered, []byte(mustSave(t, kernel{job: j}))} {
			if _, err := (Kernels{}).Decode(data); err == nil || !strings.Contains(err.Error(), c.limit) {
				t.Errorf("%s: %v", c.limit, err)
			}
		}
	}
}
