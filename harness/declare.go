package harness

import (
	"slices"
	"strings"
)

// Test declares one case for each combination of its parameters. Only Name, Rule and Run are required. The fields that
// have no comment here are described at [Case].
type Test[P any] struct {
	// Name is "suite/group" or "suite/group/test". The name of a case adds its parameters.
	Name   string
	Rule   Rule
	Params Params[P]
	// Subcases, if set, varies further fields of P within each case. Run is then called once for each subcase, inside
	// [T.Sub]. Subcases share their case's build, and have one result together.
	Subcases Params[P]

	Labels func(P) []Label
	Needs  func(P) []Need
	Covers func(P) []string
	// Program gives the same text for the cases that share a build. By default they all do.
	Program func(P) string
	// QuickOnlyInBench, if set, picks the quick cases that get [Case.QuickInBench] in place of [Case.Quick].
	QuickOnlyInBench func(P) bool
	// QuickBatch, if set, gives the same text for the quick cases that form a batch. For those cases it replaces
	// Program and sets Batched. [Test.QuickBatches] lists the batches.
	QuickBatch            func(P) string
	OnRequest             bool
	Batched               bool
	Patience              int
	Limits                int
	ImplementationDefined func(P) bool
	InvalidCall           bool

	// Setup, if set, runs once for each case, before its subcases. It may store in P what they all use.
	Setup func(*T, *P)
	Run   func(*T, P)
}

// Declaration is a [Test] with any type of parameters, or a single [Case].
type Declaration interface {
	name() string
	caseNames() []string
	// expand need not set [Case.Quick] unless chooseQuick is true.
	expand(chooseQuick bool) []Case
}

func (t Test[P]) name() string { return t.Name }

func (t Test[P]) caseNames() (names []string) {
	for _, combination := range t.Params.combinations(t.Name, false) {
		names = append(names, combination.name)
	}
	return names
}

func (t Test[P]) expand(chooseQuick bool) []Case {
	suite, _, _ := strings.Cut(t.Name, "/")
	labels := []Label{Label(suite)}
	hasQuickBatches := t.QuickBatch != nil // then a case's program depends on whether it is quick
	combinations := t.Params.combinations(t.Name, hasQuickBatches || (chooseQuick && !t.OnRequest))
	cases := make([]Case, len(combinations))
	for i, combination := range combinations {
		p := combination.value
		c := Case{
			Name:        combination.name,
			Rule:        t.Rule,
			Labels:      labels,
			Quick:       combination.quick,
			OnRequest:   t.OnRequest,
			Program:     t.Name,
			Batched:     t.Batched,
			Patience:    t.Patience,
			Limits:      t.Limits,
			InvalidCall: t.InvalidCall,
			Run:         func(running *T) { t.run(running, p) },
		}
		if t.Labels != nil {
			c.Labels = slices.Concat(labels, t.Labels(p))
		}
		if t.Needs != nil {
			c.Needs = t.Needs(p)
		}
		if t.Covers != nil {
			c.Covers = t.Covers(p)
		}
		if t.Program != nil {
			c.Program = t.Program(p)
		}
		if c.Quick && t.QuickOnlyInBench != nil && t.QuickOnlyInBench(p) {
			c.Quick, c.QuickInBench = false, true
		}
		if hasQuickBatches && c.Quick {
			c.Program, c.Batched = t.quickBatchName(p), true
		}
		c.ImplementationDefined = t.ImplementationDefined != nil && t.ImplementationDefined(p)
		cases[i] = c
	}
	return cases
}

func (t Test[P]) run(running *T, p P) {
	if t.Setup != nil {
		t.Setup(running, &p)
	}
	if t.Subcases.fields == nil {
		t.Run(running, p)
		return
	}
	t.Subcases.each(p, func(subcase P, settings []setting) {
		running.Sub(subcaseName(settings), func() { t.Run(running, subcase) })
	})
}
