package programs

import (
	"slices"

	"clconform/ckw"
	"clconform/internal/launch"
)

// removeSpellings takes a job back to the plainest spelling that still fails. It tries to remove all the spellings at
// once, then halves of them, and at last each one alone.
func (s *shrinker) removeSpellings() {
	for length := len(s.best.Style.Spellings); length > 0; length /= 2 {
		for start := 0; start < len(s.best.Style.Spellings); {
			plainer := withoutSpellings(s.best, start, length)
			switch {
			case sameSource(plainer, s.best): // the driver need not be asked
				s.best = plainer
			case !s.try(plainer):
				start += length
			}
		}
	}
}

// withoutSpellings returns a job without up to count of its spellings, from the index start.
func withoutSpellings(j launch.Job, start, count int) launch.Job {
	all := j.Style.Spellings
	j.Style.Spellings = slices.Concat(all[:start], all[min(start+count, len(all)):])
	if len(j.Style.Spellings) == 0 {
		j.Style = ckw.Style{}
	}
	return j
}

func sameSource(a, b launch.Job) bool {
	first, errFirst := a.Emit()
	second, errSecond := b.Emit()
	return errFirst == nil && errSecond == nil && first.Source == second.Source
}
