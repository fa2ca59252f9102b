package reports

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aclements/go-moremath/mathx"
)

// NoProgram stands for the shape in the name of a finding that no single program shows again.
const NoProgram = "batch"

// FuzzProfile is the profile in the results of a campaign.
const FuzzProfile = "fuzz"

func isFinding(name string) bool {
	return strings.Contains(name, "/fuzz/") && !strings.HasPrefix(name, "files/")
}

// Extends tells whether the name of a finding of the fuzzer is another's, with more words in its shape. Those are what
// shrinking has left over, so the two are taken for one fault.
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

// resembles tells whether two findings share two thirds of the words of the shorter shape. They must also have one
// symptom, unless the first is flaky: a race shrinks badly, and may show as anything.
func resembles(now Result, other string) bool {
	target := func(name string) string { return path.Dir(path.Dir(name)) }
	if !isFinding(now.Name) || path.Dir(now.Name) != path.Dir(other) && !(now.Flaky && target(now.Name) == target(other)) {
		return false
	}
	words, others := strings.Split(path.Base(now.Name), "_"), strings.Split(path.Base(other), "_")
	shorter := min(len(words), len(others))
	shared := slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(others, word) })
	return 3*len(shared) >= 2*shorter
}

// compareFindings asks whether a known cause strikes more often than it did.
func compareFindings(old Outcome, now Result) Judgement {
	const (
		factor = 2    // by which the rate must have grown
		alpha  = 1e-4 // the chance of an alarm if it has grown by no more

		// What a cause may strike if its rate is not on record.
		share  = 0.1
		margin = 16
	)
	found := fmt.Sprintf("it has %d findings in %d programs", now.Findings, max(now.Programs, now.Findings))
	if old.Programs == 0 {
		// A cause without a program could be any fault that comes and goes, so nothing but its rate can identify it.
		if path.Base(now.Name) == NoProgram || float64(now.Findings) > share*float64(now.Programs)+margin {
			return Judgement{Differs, found + ", and no rate is on record: `report --format baseline` records one"}
		}
		return Judgement{Change: Same}
	}
	if now.Programs == 0 { // the campaign is still running
		return Judgement{Change: Same}
	}
	// Given the sum of the two counts, the new one follows a binomial distribution. This is its upper tail.
	weight := factor * float64(now.Programs)
	chance := mathx.BetaInc(weight/(weight+float64(old.Programs)), float64(now.Findings), float64(old.Findings+1))
	if chance < alpha {
		return Judgement{Differs, fmt.Sprintf("%s, and had %d in %d before", found, old.Findings, old.Programs)}
	}
	return Judgement{Change: Same}
}
