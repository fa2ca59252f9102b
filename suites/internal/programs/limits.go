package programs

import (
	"bytes"
	"errors"
	"fmt"

	"clconform/internal/launch"
	"clconform/reference/tile"
)

// This file refuses a saved program that is too large to replay. A job is a program with its range and its data.

// These limits bound the memory and the time that a saved program can demand. Random programs stay far below each of
// them. The package fuzz limits the length of the file.
const (
	maxJSONValues     = 1 << 17
	maxStatements     = 1 << 12
	maxNesting        = 32
	maxItems          = 1 << 16
	maxTileRows       = 1 << 13 // each is a variable in the kernel's source
	maxTileElements   = 1 << 21 // of all the work-items together
	maxFunctions      = 1 << 6
	maxAggregates     = 1 << 6
	maxObjectBytes    = 1 << 21 // of all the work-items together
	maxSpellings      = 1 << 8
	maxTensors        = 1 << 8
	maxTensorElements = 1 << 20 // of all the tensors together
	maxSteps          = 1 << 24 // see [tile.Device.RunWithin]
)

func exceeds(limit int, what string) error {
	return fmt.Errorf("it exceeds the limit of %d %s", limit, what)
}

// checkText runs before decoding, because two bytes of JSON can decode to a statement of hundreds of bytes.
func checkText(data []byte) error {
	if bytes.Count(data, []byte(",")) > maxJSONValues {
		return exceeds(maxJSONValues, "JSON values")
	}
	return nil
}

// runLimited interprets a job, unless it exceeds a limit.
func runLimited(model tile.Device, j launch.Job) (*tile.Result, error) {
	switch {
	case statementCount(j.Program) > maxStatements:
		return nil, exceeds(maxStatements, "statements")
	case deepest(j.Program) > maxNesting:
		return nil, exceeds(maxNesting, "nested blocks")
	case len(j.Program.Functions) > maxFunctions:
		return nil, exceeds(maxFunctions, "functions")
	case len(j.Program.Aggregates) > maxAggregates:
		return nil, exceeds(maxAggregates, "aggregates")
	case len(j.Program.Tensors) > maxTensors:
		return nil, exceeds(maxTensors, "tensors")
	case len(j.Style.Spellings) > maxSpellings:
		return nil, exceeds(maxSpellings, "spellings")
	}
	for s := range j.Program.Statements() {
		if s.Op == tile.Raw || s.Op == tile.Print {
			return nil, errors.New("it holds raw code or printf, which a replay cannot check")
		}
	}
	if err := checkSizes(j); err != nil {
		return nil, err
	}
	if err := checkObjects(j); err != nil {
		return nil, err
	}
	return model.RunWithin(j.Program, j.Launch, maxSteps)
}

func deepest(p *tile.Program) int {
	depth := nesting(p.Body)
	for _, f := range p.Functions {
		depth = max(depth, nesting(f.Body))
	}
	return depth
}

func nesting(block []tile.Stmt) (depth int) {
	for _, s := range block {
		if s.Op.Loops() || len(s.Body)+len(s.Else) > 0 {
			depth = max(depth, 1+nesting(s.Body), 1+nesting(s.Else))
		}
	}
	return depth
}

func checkSizes(j launch.Job) error {
	items := product(j.Global[:]...)
	var rows, tileElements, tensorElements int
	for _, t := range j.Program.Tiles {
		rows += product(t.Height)
		tileElements += product(t.Height, t.Width, items)
	}
	for _, t := range j.Tensors {
		// Strides of 0 make the shape larger than the data, and padding makes it smaller.
		tensorElements += max(product(t.Dims[:]...), len(t.Data)/max(t.Strides[0], 1))
	}
	switch {
	case items > maxItems:
		return exceeds(maxItems, "work-items")
	case rows > maxTileRows:
		return exceeds(maxTileRows, "rows of tiles")
	case tileElements > maxTileElements:
		return exceeds(maxTileElements, "tile elements in all work-items")
	case tensorElements > maxTensorElements:
		return exceeds(maxTensorElements, "tensor elements")
	}
	return nil
}

// checkObjects counts a private object once for each work-item, and any other once for each work-group.
func checkObjects(j launch.Job) error {
	if err := j.Program.Validate(); err != nil {
		return err
	}
	sizes, err := tile.SizesOf(j.Program.Aggregates)
	total := 0
	for _, t := range j.Program.Tiles {
		switch {
		case t.Kind != tile.Object && t.Kind != tile.Passed:
		case t.Space == tile.PrivateSpace:
			total += product(sizes.Size(t.Form), product(j.Global[:]...))
		default:
			total += product(sizes.Size(t.Form), product(j.Global[:]...)/max(product(j.Local[:]...), 1))
		}
	}
	if total > maxObjectBytes {
		return exceeds(maxObjectBytes, "bytes of objects in all work-items")
	}
	return err
}

// product multiplies sizes. It saturates at a value above every limit, so that it cannot overflow. A negative size
// counts as 0, and validation refuses it later.
func product(sizes ...int) int {
	const ceiling = 1 << 30
	total := 1
	for _, size := range sizes {
		total = min(total*min(max(size, 0), ceiling), ceiling)
	}
	return total
}
