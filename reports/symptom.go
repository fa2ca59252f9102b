package reports

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A symptom is one line that says how a case failed: which subcases, and what was wrong in each. A baseline (the file
// of a driver's known faults) stores it, so that a new failure inside a case that is known to fail is noticed.

// symptomVersion is the first word of a symptom. It must change if subcases are renamed, or if a check gets another
// [Failure.Kind], for example by comparing a status code in place of a value. A symptom of version 1 is a single hash
// without this word.
const symptomVersion = "v2"

// Failure is one way in which a case failed. Neither field contains a message, so messages can be reworded without
// invalidating baselines.
type Failure struct {
	Subcase string // empty if the failure is not in a subcase
	Kind    string // such as "value", or "clFinish=CL_OUT_OF_RESOURCES"
}

// unsafeCharacters matches what may not be in a word of a symptom, such as spaces and colons.
var unsafeCharacters = regexp.MustCompile(`[^\w.+=-]+`)

// Symptom returns the value of [Result.Symptom], for example "v2 float:value unorm_int8:value". A repeated failure is
// numbered from its second occurrence. A crash or a hang lists no failures, because the place where a driver dies
// varies from run to run.
func Symptom(failures ...Failure) string {
	var words []string
	times := map[string]int{}
	for _, f := range failures {
		word := unsafeCharacters.ReplaceAllString(f.Kind, "_")
		if f.Subcase != "" {
			word = unsafeCharacters.ReplaceAllString(f.Subcase, "_") + ":" + word
		}
		times[word]++
		if times[word] > 1 {
			word = fmt.Sprintf("%s(%d)", word, times[word])
		}
		words = append(words, word)
	}
	slices.Sort(words)
	return strings.Join(slices.Insert(words, 0, symptomVersion), " ")
}

// failuresOf returns the words of a symptom. It returns false for a symptom of another version, which cannot be
// compared.
func failuresOf(symptom string) (words []string, current bool) {
	version, rest, _ := strings.Cut(symptom, " ")
	if !strings.EqualFold(version, symptomVersion) {
		return nil, false
	}
	return strings.Fields(rest), true
}

// newFailures lists the words of a symptom that an earlier one lacks.
func newFailures(earlier, symptom string) []string {
	if earlier == symptom {
		return nil
	}
	old, oldIsCurrent := failuresOf(strings.ToLower(earlier))
	words, _ := failuresOf(symptom)
	if !oldIsCurrent {
		return nil
	}
	slices.Sort(old)
	return slices.DeleteFunc(words, func(word string) bool {
		_, found := slices.BinarySearch(old, strings.ToLower(word))
		return found
	})
}

// describeFailures lists the first few failures and counts the rest.
func describeFailures(words []string) string {
	const shown = 4
	if len(words) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:shown], ", "), len(words)-shown)
	}
	return strings.Join(words, ", ")
}
