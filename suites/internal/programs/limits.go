package programs

import (
	"bytes"
	"errors"
	"fmt"

	"clconform/internal/launch"
	"clconform/reference/tile"
)

// The limits of a saved program, which bound the memory and the time that a file can ask for.
// Random programs stay far below each. The length of the file is for package fuzz to limit.
const (
	mostJSONValues     = 1 << 17
	mostStatements     = 1 << 12
	mostNesting        = 32
	mostItems          = 1 << 16
	mostTileRows       = 1 << 13 // each is a variable in the kernel's source
	mostTileElements   = 1 << 21 // of all the work-items together
	mostFunctions      = 1 << 6
	mostAggregates     = 1 << 6
	mostObjectBytes    = 1 << 21 // of all the work-items together
	mostTensors        = 1 << 8
	mostTensorElements = 1 << 20 // of all the tensors together
	mostSteps          = 1 << 24 // see [tile.Device.RunWithin]
)

func exceeds(limit int, what string) error {
	return fmt.Errorf("it exceeds the limit of %d %s", limit, what)
}

// checkText comes before decoding, in which a value of two bytes can become a statement of hundreds.
func checkText(data []byte) error {
	if bytes.Count(data, []byte(",")) > mostJSONValues {
		return exceeds(mostJSONValues, "JSON values")
	}
	return nil
}

// runLimited interprets a job, unless it exceeds a limit.
func runLimited(model tile.Device, j launch.Job) (*tile.Result, error) {
	switch {
	case statementCount(j.Program) > mostStatements:
		return nil, exceeds(mostStatements, "statements")
	case deepest(j.Program) > mostNesting:
		return nil, exceeds(mostNesting, "nested blocks")
	case len(j.Program.Functions) > mostFunctions:
		return nil, exceeds(mostFunctions, "functions")
	case len(j.Program.Aggregates) > mostAggregates:
		return nil, exceeds(mostAggregates, "aggregates")
	case len(j.Program.Tensors) > mostTensors:
		return nil, exceeds(mostTensors, "tensors")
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
	return model.RunWithin(j.Program, j.Launch, mostSteps)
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
	case items > mostItems:
		return exceeds(mostItems, "work-items")
	case rows > mostTileRows:
		return exceeds(mostTileRows, "rows of tiles")
	case tileElements > mostTileElements:
		return exceeds(mostTileElements, "tile elements in all work-items")
	case tensorElements > mostTensorElements:
		return exceeds(mostTensorElements, "tensor elements")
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
	if total > mostObjectBytes {
		return exceeds(mostObjectBytes, "bytes of objects in all work-items")
	}
	return err
}

// product multiplies sizes, and stops above every limit so that it cannot overflow.
// A negative size counts as 0: validation refuses it later.
func product(sizes ...int) int {
	const ceiling = 1 << 30
	total := 1
	for _, size := range sizes {
		total = min(total*min(max(size, 0), ceiling), ceiling)
	}
	return total
}
