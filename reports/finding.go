package reports

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aclements/go-moremath/mathx"
)

// A finding is a fault that the fuzzer has found. The fuzzer shrinks the failing program, and names the finding
// TARGET/SYMPTOM/SHAPE: what was fuzzed, what went wrong, and what is left in the program.

// NoProgram is the last segment of a finding's name when no single program reproduces the finding. In other findings
// that segment is the shape: a few words, joined by "_", that describe the shrunk program.
const NoProgram = "batch"

// FuzzProfile is the value of [Run.Profile] in the results of `clconform fuzz`.
const FuzzProfile = "fuzz"

func isFinding(name string) bool {
	return strings.Contains(name, "/fuzz/") && !strings.HasPrefix(name, "files/")
}

// Extends reports whether the fuzzer's finding name is the finding other with more words in its last segment, the
// shape. For example, "barrier_copy_map" extends "barrier_map". The extra words are probably operations that shrinking
// failed to remove, so the two count as one fault.
func Extends(name, other string) bool {
	if !isFinding(name) || path.Dir(name) != path.Dir(other) {
		return false
	}
	words := strings.Split(path.Base(name), "_")
	for word := range strings.SplitSeq(path.Base(other), "_") {
		i := slices.Index(words, word)
		if i < 0 {
			return false
		}
		words = words[i+1:]
	}
	return true
}

// resembles reports whether two findings share two thirds of the words of the shorter shape. They must also have the
// same symptom, unless the new one is flaky: a race is hard to shrink and can have any symptom.
func resembles(now Result, other string) bool {
	// A finding's name is TARGET/SYMPTOM/SHAPE.
	sameSymptom := path.Dir(now.Name) == path.Dir(other)
	sameTarget := path.Dir(path.Dir(now.Name)) == path.Dir(path.Dir(other))
	isComparable := sameSymptom || now.Flaky && sameTarget
	if !isFinding(now.Name) || !isComparable {
		return false
	}
	words, others := strings.Split(path.Base(now.Name), "_"), strings.Split(path.Base(other), "_")
	shorter := min(len(words), len(others))
	shared := slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(others, word) })
	return 3*len(shared) >= 2*shorter
}

// compareFindings checks whether the fuzzer finds a known cause more often than before.
func compareFindings(old Outcome, now Result) Judgement {
	const (
		factor = 2    // the rate must grow by more than this factor
		alpha  = 1e-4 // the probability of a false alarm if it has not

		// If no rate is recorded, a cause may affect this share of the programs, plus the margin.
		share  = 0.1
		margin = 16
	)
	found := fmt.Sprintf("it has %d findings in %d programs", now.Findings, max(now.Programs, now.Findings))
	if old.Programs == 0 {
		// A cause without a program could be any intermittent fault, so only its rate can identify it.
		if path.Base(now.Name) == NoProgram || float64(now.Findings) > share*float64(now.Programs)+margin {
			const advice = ", and no rate is on record: `report --format baseline` records one"
			return Judgement{Differs, found + advice}
		}
		return Judgement{Change: Same}
	}
	if now.Programs == 0 { // the fuzzer is still running
		return Judgement{Change: Same}
	}
	// Given the sum of the two counts, the new one follows a binomial distribution. This is its upper tail.
	weight := factor * float64(now.Programs)
	newShare := weight / (weight + float64(old.Programs))
	chance := mathx.BetaInc(newShare, float64(now.Findings), float64(old.Findings+1))
	if chance < alpha {
		return Judgement{Differs, fmt.Sprintf("%s, and had %d in %d before", found, old.Findings, old.Programs)}
	}
	return Judgement{Change: Same}
}
