package programs

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"slices"

	"clconform/internal/launch"
	"clconform/reference/tile"
)

// This file makes a failing kernel smaller, for as long as it still fails. A job is a program with its range and its
// data. A trait is a language feature, such as a loop or a barrier, and a program's shape is the list of its traits. To
// probe a statement is to store its result as the only output.

// shrinker holds the smallest failing job so far. Each successful try replaces it, which renumbers the statements.
type shrinker struct {
	model tile.Device
	// fails is given only jobs that are valid, within the limits of a saved program, and defined under the model.
	fails   func(launch.Job) bool
	isKnown func(launch.Job) bool // reports whether a job shows a fault that has been reported already

	best  launch.Job
	tried map[[sha256.Size]byte]bool // by the hash of a job
}

// shrink returns the smallest job that it can find that still fails. It reduces the shape first, so that it can stop
// early if the fault is already known.
func (s *shrinker) shrink(job launch.Job) launch.Job {
	s.best, s.tried = compact(job), map[[sha256.Size]byte]bool{}
	s.removeSpellings()
	s.removeTraits()
	for isolated := false; ; isolated = true {
		before := s.complexity()
		s.removeBlocks()
		s.removeTraits()
		s.simplifyStatements()
		s.removeSpellings()
		if s.traitCount() > 0 && s.isKnown(s.best) {
			return s.best
		}
		s.removeOutputs()
		s.exposeResult()
		s.shrinkRange()
		if !isolated {
			s.isolateWorkItem()
		}
		s.removeParameters()
		s.replaceComputations()
		s.bypassOperations()
		s.removeStatements()
		if s.complexity() >= before {
			break
		}
	}
	s.clearInputs()
	return s.best
}

func (s *shrinker) statements() []*tile.Stmt { return slices.Collect(s.best.Program.Statements()) }

func (s *shrinker) size() int { return statementCount(s.best.Program) }

// complexity measures the best job. Shrinking continues as long as a round reduces it.
func (s *shrinker) complexity() int { return s.size() + 10*s.traitCount() }

func (s *shrinker) traitCount() int {
	return len(gather(s.best.Program, traitsOf)) + len(s.best.Style.Spellings)
}

// try keeps a candidate that is new, is defined and still fails.
func (s *shrinker) try(j launch.Job) bool {
	j = compact(j)
	saved, err := kernel{job: j}.Save()
	key := sha256.Sum256(saved)
	if err != nil || s.tried[key] {
		return false
	}
	s.tried[key] = true
	if _, err := runLimited(s.model, j); err != nil || !s.fails(j) {
		return false
	}
	s.best = j
	return true
}

// trySmaller drops a candidate's dead code, and tries it if it has fewer statements, or as many and less data.
func (s *shrinker) trySmaller(j launch.Job) bool {
	j = prune(j)
	growth := cmp.Or(statementCount(j.Program)-s.size(), dataSize(j)-dataSize(s.best))
	return growth < 0 && s.try(j)
}

func dataSize(j launch.Job) (size int) {
	for _, t := range j.Tensors {
		size += len(t.Data)
	}
	return size
}

// removeTraits tries to remove all statements of each trait at once, which quickly gives the program's final shape.
func (s *shrinker) removeTraits() {
	for _, trait := range gather(s.best.Program, traitsOf) {
		if trait != "if" && slices.Contains(gather(s.best.Program, traitsOf), trait) {
			s.try(prune(withoutTrait(s.best, trait)))
		}
	}
}

// removeBlocks deletes control flow with all that it holds.
func (s *shrinker) removeBlocks() {
	// Op.Steers is true for control flow.
	s.removeRanges(func(st *tile.Stmt) bool { return st.Op.Steers() && !hasResult(s.best.Program, st) }, s.trySmaller)
}

// removeOutputs deletes stores, and with them the code that only fed them.
func (s *shrinker) removeOutputs() {
	s.removeRanges(func(st *tile.Stmt) bool { return writesOutput(s.best.Program, st) || st.Op == tile.Write },
		s.trySmaller)
}

// removeStatements leaves dead code where it is, since that may be what crashes a compiler.
func (s *shrinker) removeStatements() { s.removeRanges(func(*tile.Stmt) bool { return true }, s.try) }

// removeRanges deletes ranges of consecutive removable statements, long ranges first.
func (s *shrinker) removeRanges(removable func(*tile.Stmt) bool, try func(launch.Job) bool) {
	indices := func() (found []int) {
		for i, st := range s.statements() {
			if removable(st) {
				found = append(found, i)
			}
		}
		return found
	}
	for length := (len(indices()) + 1) / 2; length > 0; length /= 2 {
		for start := 0; start < len(indices()); {
			run := indices()[start:]
			run = run[:min(length, len(run))]
			if !try(without(s.best, func(i int, _ tile.Stmt) bool { return slices.Contains(run, i) })) {
				start += length
			}
		}
	}
}

// exposeResult stores the result of an early statement in place of all the other outputs.
func (s *shrinker) exposeResult() {
	for i, st := range s.statements() {
		if canProbe(s.best.Program, i, st) && s.trySmaller(probe(s.best, i, st.Dst)) {
			return
		}
	}
}

// simplifyStatements tries simpler forms of each statement: it flattens blocks, inlines calls and removes pointers.
func (s *shrinker) simplifyStatements() {
	for i := 0; i < s.size(); {
		candidates := simplerStatements(s.best, i, s.statements()[i])
		if slices.ContainsFunc(candidates, func(j launch.Job) bool { return s.try(prune(j)) }) {
			i = 0 // an earlier statement may now be simplified too
		} else {
			i++
		}
	}
}

func (s *shrinker) removeParameters() {
	//nolint:intrange // try may drop functions
	for function := 0; function < len(s.best.Program.Functions); function++ {
		for number := len(s.best.Program.Functions[function].Parameters) - 1; number >= 0; number-- {
			s.try(withoutParameter(s.best, function, number))
		}
	}
}

func (s *shrinker) shrinkRange() {
	for slices.ContainsFunc(smallerRanges(s.best), s.try) {
		continue
	}
}

// isolateWorkItem looks for a work-item that fails when it is launched alone.
func (s *shrinker) isolateWorkItem() {
	size := s.best.Global
	items := size[0] * size[1] * size[2]
	if items == 1 || slices.Contains(gather(s.best.Program, traitsOf), "barrier") {
		return
	}
	for n := range items {
		id := [3]int{n % size[0], n / size[0] % size[1], n / size[0] / size[1]}
		if s.try(singleWorkItem(s.best, id)) {
			return
		}
	}
}

// replaceComputations replaces computed values with the interpreter's results, starting at the last statement.
func (s *shrinker) replaceComputations() {
	for i := s.size() - 1; i >= 0; i = min(i, s.size()) - 1 {
		s.replaceResult(i)
	}
}

// replaceResult replaces a statement's result with constants. If the failure disappears, for example because the
// compiler folds them, it tries a load of the same values.
func (s *shrinker) replaceResult(index int) {
	p, st := s.best.Program, s.statements()[index]
	if !hasResult(p, st) {
		return
	}
	if !canProbe(p, index, st) {
		t := p.TypeOf(st.Dst)
		ones := slices.Repeat([]tile.Value{t.Value(one(t))}, st.Dst.Height*st.Dst.Width)
		s.trySmaller(asConstant(s.best, st.Dst, ones))
		return
	}
	result, err := runLimited(s.model, probe(s.best, index, st.Dst))
	if err != nil {
		return
	}
	last := len(result.Tensors) - 1
	values := result.Tensors[last]
	for i, written := range result.Written[last] {
		if !written {
			values[i] = p.TypeOf(st.Dst).Value(0)
		}
	}
	if !s.trySmaller(asConstant(s.best, st.Dst, values)) {
		s.trySmaller(asLoad(s.best, index, st.Dst, values))
	}
}

// bypassOperations replaces operations with one of their operands, starting at the last statement.
func (s *shrinker) bypassOperations() {
	for i := s.size() - 1; i >= 0; i = min(i, s.size()) - 1 {
		s.bypass(i)
	}
}

func (s *shrinker) bypass(index int) {
	st, tiles := s.statements()[index], s.best.Program.Tiles
	if !st.Op.Elementwise() && st.Op != tile.Call || !hasDst(st) {
		return
	}
	for _, a := range st.Args {
		result, operand := tiles[st.Dst.Tile], tiles[a.Tile]
		fits := operand.Type == result.Type && operand.Height >= result.Height && operand.Width >= result.Width
		if fits && s.trySmaller(renamed(replace(s.best, index), st.Dst.Tile, a.Tile)) {
			return
		}
	}
}

// clearInputs zeroes the data that the failure does not need.
func (s *shrinker) clearInputs() {
	loaded := map[int]bool{}
	for st := range s.best.Program.Statements() {
		if st.Op == tile.Load {
			loaded[st.Tensor] = true
		}
	}
	for _, tensor := range slices.Sorted(maps.Keys(loaded)) {
		s.clearInput(tensor)
	}
}

// clearInput tries the whole of a tensor, then its halves, and so on down to about a sixteenth.
func (s *shrinker) clearInput(tensor int) {
	size := s.best.Program.Tensors[tensor].Type.Size()
	count := len(s.best.Tensors[tensor].Data) / size
	for length := count; length > count/16; length /= 2 {
		for start := 0; start < count; start += length {
			data := slices.Clone(s.best.Tensors[tensor].Data)
			part := data[start*size : min(start+length, count)*size]
			if slices.Max(part) == 0 {
				continue
			}
			clear(part)
			candidate := clone(s.best)
			candidate.Tensors[tensor].Data = data
			s.try(candidate)
		}
	}
}
