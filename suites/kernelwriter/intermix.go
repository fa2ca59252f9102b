package kernelwriter

import (
	"slices"
	"strings"
)

// mostItems is the most work-items that print in one launch.
const mostItems = 28

// progress tells how many bytes of each work-item's text have appeared.
type progress [mostItems]uint16

// mostReadings bounds the ways to read an output that are followed at once.
const mostReadings = 1 << 10

// intermixes tells whether output can be the texts merged, each in its own order. OpenCL C, "printf Output
// Synchronization", promises no more for several work-items, not even whole lines. An output that is mixed too finely
// to follow to its end only has to hold the right bytes.
func intermixes(output string, texts []string) bool {
	if !slices.Equal(sortedBytes(output), sortedBytes(strings.Join(texts, ""))) {
		return false
	}
	readings := map[progress]bool{{}: true}
	for i := 0; i < len(output) && len(readings) <= mostReadings; i++ {
		next := map[progress]bool{}
		for reading := range readings {
			for item, text := range texts {
				if strings.HasPrefix(text[reading[item]:], output[i:i+1]) {
					longer := reading
					longer[item]++
					next[longer] = true
				}
			}
		}
		readings = next
	}
	return len(readings) > 0
}

func sortedBytes(text string) []byte { return slices.Sorted(slices.Values([]byte(text))) }
