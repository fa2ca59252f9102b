package programs

import (
	"slices"
	"strings"

	"clconform/ckw"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// This file summarises a failing kernel in a few words, by which the fuzzer groups its findings.

// A trait is the name of a language feature that a compiler has separate code for. The shape of a program is the list
// of its traits. Baselines name the fuzzer's findings by their shape, so these names must not change.
var operationTraits = map[tile.Op]string{
	tile.If: "if", tile.Switch: "switch",
	tile.For: "loop", tile.While: "loop", tile.Do: "loop",
	tile.Return: "return", tile.Goto: "goto", tile.Continue: "continue",
	tile.Barrier: "barrier", tile.Call: "call", tile.Atomic: "atomic", tile.AsyncCopy: "async copy",
	tile.SizeOf: "layout", tile.OffsetOf: "layout", tile.Remainder: "layout",
}

// traitsOf returns the traits of a statement, without those of its nested blocks.
func traitsOf(p *tile.Program, s *tile.Stmt) (traits []string) {
	if trait, ok := operationTraits[s.Op]; ok {
		traits = append(traits, trait)
	}
	switch {
	case s.Op.OnSubGroup():
		traits = append(traits, "sub-group")
	case (s.Op == tile.Load || s.Op == tile.Store) && p.Tensors[s.Tensor].Image:
		traits = append(traits, "image")
	}
	return traits
}

// memoryTraitsOf describes the memory that a statement accesses.
func memoryTraitsOf(p *tile.Program, s *tile.Stmt) (traits []string) {
	// Op.Placed is true for the operations whose first operand is a place in memory.
	if !s.Op.Placed() {
		return nil
	}
	root := p.Tiles[s.Args[0].Tile]
	kind := map[tile.Kind]string{tile.Object: "object", tile.Passed: "argument", tile.Pointer: "pointer"}[root.Kind]
	traits = append(traits, root.Space.String()+" "+kind)
	if root.Form.Aggregate == 0 {
		return traits
	}
	switch a := p.Aggregates[root.Form.Aggregate-1]; {
	case a.Union:
		return append(traits, "union")
	case a.Packed:
		return append(traits, "packed struct")
	}
	return append(traits, "struct")
}

func arithmeticOf(p *tile.Program, s *tile.Stmt) []string {
	if !s.Op.Computes() {
		return nil
	}
	kind := "integer"
	if lastOperand := p.TypeOf(s.Args[len(s.Args)-1]); lastOperand.IsFloat() {
		kind = lastOperand.String()
	}
	return []string{kind + " " + s.Op.String()}
}

// gather returns the distinct words for a program's statements, sorted.
func gather(p *tile.Program, of func(*tile.Program, *tile.Stmt) []string) (words []string) {
	for s := range p.Statements() {
		words = append(words, of(p, s)...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// mostSpellings is the most that a shape lists. More are left only if shrinking has run out of time, and they then say
// nothing about the fault.
const mostSpellings = 4

// shape lists a program's traits. Memory accesses and arithmetic usually only feed the statements that have traits, so
// they are listed only if there are no traits. A spelling counts as a trait.
func shape(j launch.Job) string {
	p := j.Program
	words := gather(p, traitsOf)
	if len(j.Style.Spellings) <= mostSpellings {
		words = append(words, convert(j.Style.Spellings, ckw.Spelling.String)...)
	}
	if len(words) == 0 {
		words = gather(p, memoryTraitsOf)
	}
	if len(words) == 0 {
		words = gather(p, arithmeticOf)
	}
	if len(words) == 0 {
		return "moves alone"
	}
	return strings.Join(words, ", ")
}
