package reports

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// symptomVersion is the first word of a symptom. It must change if subcases are renamed, or if a check comes to use
// another kind of evidence. The symptoms of version 1 were one digest, with no such word.
const symptomVersion = "v2"

// Failure is one way in which a case has failed. Neither field is text for people, so that messages can be reworded.
type Failure struct {
	Subcase string // empty outside any
	Kind    string // such as "value", or "clFinish=CL_OUT_OF_RESOURCES"
}

var notInWords = regexp.MustCompile(`[^\w.+=-]+`)

// Symptom makes the value of [Result.Symptom], as in "v2 float:value unorm_int8:value". A failure that is listed
// several times is numbered from its second time on. A crash or a hang has no failures: where a driver dies is chance.
func Symptom(failures ...Failure) string {
	var words []string
	times := map[string]int{}
	for _, f := range failures {
		word := notInWords.ReplaceAllString(f.Kind, "_")
		if f.Subcase != "" {
			word = notInWords.ReplaceAllString(f.Subcase, "_") + ":" + word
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

// failuresOf gives the words of a symptom. It gives false for one of another version, which cannot be compared.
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

// describeFailures names the first few.
func describeFailures(words []string) string {
	const shown = 4
	if len(words) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:shown], ", "), len(words)-shown)
	}
	return strings.Join(words, ", ")
}
