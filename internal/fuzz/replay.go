package fuzz

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/system"
	"clconform/reports"
)

// mostFileBytes bounds a saved program. Its target limits what it may hold.
const mostFileBytes = 4 << 20

// Load reads a saved program from a file, as one of the first target that owns it. The last must own any.
func Load(file string, targets ...Target) (Target, Program, error) {
	data, err := readRegular(file)
	if err != nil {
		return nil, nil, err
	}
	target := targets[slices.IndexFunc(targets, func(t Target) bool { return t.Owns(data) })]
	p, err := decode(target, data)
	if err != nil {
		return nil, nil, fmt.Errorf("%s is not a program saved by fuzz: %w", file, err)
	}
	return target, p, nil
}

func decode(target Target, data []byte) (Program, error) {
	if len(data) > mostFileBytes {
		return nil, fmt.Errorf("it exceeds the limit of %d bytes", mostFileBytes)
	}
	return target.Decode(data)
}

// readRegular reads a file, but no more of it than it takes to see that it is too long.
func readRegular(name string) ([]byte, error) {
	// Without O_NONBLOCK, opening a FIFO waits for a writer.
	file, err := os.OpenFile(name, os.O_RDONLY|system.NoWait, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	return io.ReadAll(io.LimitReader(file, mostFileBytes+1))
}

// Replay checks one program of the campaign's target, as often as that target reruns a failure.
func (c *Campaign) Replay(ctx context.Context, w *isolate.Worker, p Program, mode harness.BuildMode) (reports.Result, error) {
	result, showed, err := client{c.Target, c.Settings, w}.rerun(ctx, p, mode, max(c.Target.Reruns(), 1))
	if showed.Shown > 0 && showed.Runs > 1 {
		result.Message += "\n" + showed.String()
	}
	return result, err
}
