package kernelwriter

import (
	"slices"
	"strings"
)

// This file checks the printf output of several work-items that print at once.

// maxPrintingItems is the most work-items that print in one launch.
const maxPrintingItems = 28

// progress tells how many bytes of each work-item's text have appeared.
type progress [maxPrintingItems]uint16

// maxInterpretations limits how many interpretations are tracked at once. An interpretation is one way to assign the
// output's bytes to the work-items.
const maxInterpretations = 1 << 10

// intermixes reports whether output can be an interleaving of the texts, each in its own order. OpenCL C, "printf
// Output Synchronization", promises no more for several work-items, not even whole lines. If there are too many
// interpretations to track, the output only has to contain the right bytes.
func intermixes(output string, texts []string) bool {
	if !slices.Equal(sortedBytes(output), sortedBytes(strings.Join(texts, ""))) {
		return false
	}
	interpretations := map[progress]bool{{}: true}
	for i := 0; i < len(output) && len(interpretations) <= maxInterpretations; i++ {
		next := map[progress]bool{}
		for interpretation := range interpretations {
			for item, text := range texts {
				if strings.HasPrefix(text[interpretation[item]:], output[i:i+1]) {
					longer := interpretation
					longer[item]++
					next[longer] = true
				}
			}
		}
		interpretations = next
	}
	return len(interpretations) > 0
}

func sortedBytes(text string) []byte { return slices.Sorted(slices.Values([]byte(text))) }
