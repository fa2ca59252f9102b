// Package memento reads and writes what a baseline remembers of the run that it was made from: the driver, which cases
// ran, and how each fault showed. It stands in comments, so that deqp-runner can share the file.
package memento

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"clconform/internal/text/digest"
	"clconform/internal/text/lines"
	"clconform/internal/text/plain"
)

// mark is the first word of each of its comments. The second is the key.
const mark = "clconform:"

// Memento is what is remembered. The zero value remembers nothing.
type Memento struct {
	Driver, Device string
	Seed           *uint64
	// OtherSeed forgets what depends on the data: the subcases, and how the faults showed.
	OtherSeed bool

	cases  map[digest.Digest]Case
	groups map[string][]Word
}

// Case is what is remembered of one case.
type Case struct {
	Ran, Faulty bool
	Subcases    int    // that were not skipped
	Symptom     string // of a fault, if known
	Wrong       int64
}

// key tells a benchmark from the check of the same name, since the two may differ in what they need.
func key(name string, bench bool) digest.Digest {
	if bench {
		return digest.Of(name, "bench")
	}
	return digest.Of(name)
}

// Case looks a case up.
func (m Memento) Case(name string, bench bool) Case {
	if len(m.cases) == 0 {
		return Case{}
	}
	c := m.cases[key(name, bench)]
	if m.OtherSeed {
		return Case{Ran: c.Ran, Faulty: c.Faulty}
	}
	return c
}

// Change says how a case differs from the remembered one, or gives "". The count of wrong values may wander, as
// where a driver returns whatever was in memory, so only a jump counts. What a result does not tell, it has not changed.
func (c Case) Change(now Case) string {
	const factor, margin = 2, 16
	switch {
	case now.Subcases > 0 && now.Subcases < c.Subcases:
		return fmt.Sprintf("%d of its subcases ran, and %d did when the baseline was made", now.Subcases, c.Subcases)
	case c.Symptom == "" || now.Symptom == "":
		return ""
	case c.Symptom != now.Symptom:
		return "it fails in other subcases, or for other causes, than when the baseline was made"
	case now.Wrong > factor*c.Wrong+margin:
		return fmt.Sprintf("%d values are wrong, and %d were when the baseline was made", now.Wrong, c.Wrong)
	}
	return ""
}

// Read picks the memento out of a baseline's comments. Keys that it does not know are a later release's, or a script's.
func Read(comments []lines.Line) (Memento, error) {
	m := Memento{cases: map[digest.Digest]Case{}, groups: map[string][]Word{}}
	for _, line := range comments {
		if !Holds(line) {
			continue
		}
		words := strings.Fields(line.Text)
		if err := m.read(strings.ToLower(words[1]), words[2:]); err != nil {
			return m, fmt.Errorf("%v: this line of the baseline's record is damaged (%w): make the baseline anew, or delete the line", line, err)
		}
	}
	return m, nil
}

// Holds tells whether a comment is a part of the memento.
func Holds(comment lines.Line) bool {
	words := strings.Fields(comment.Text)
	return len(words) >= 3 && strings.EqualFold(words[0], mark) &&
		slices.Contains([]string{"driver", "device", "seed", "ran"}, strings.ToLower(words[1]))
}

func (m *Memento) read(key string, words []string) error {
	switch key {
	case "driver":
		m.Driver = strings.Join(words, " ")
	case "device":
		m.Device = strings.Join(words, " ")
	case "seed":
		seed, err := strconv.ParseUint(words[0], 10, 64)
		m.Seed = &seed
		return errors.Unwrap(err)
	case "ran":
		for _, word := range words[1:] { // the first is the group, for people
			if err := m.readCase(word); err != nil {
				return err
			}
			m.groups[words[0]] = append(m.groups[words[0]], Word(strings.ToLower(word)))
		}
	}
	return nil
}

// readCase reads NAME, then /SUBCASES if it has any, then :SYMPTOM:WRONG for a fault.
func (m *Memento) readCase(word string) error {
	head, fault, isFault := strings.Cut(word, ":")
	nameText, subcases, hasSubcases := strings.Cut(head, "/")
	name, err := digest.Parse(nameText)
	if err != nil {
		return err
	}
	c := Case{Ran: true, Faulty: isFault}
	if hasSubcases {
		if c.Subcases, err = strconv.Atoi(subcases); err != nil {
			return errors.Unwrap(err)
		}
	}
	if isFault {
		symptomText, wrongText, _ := strings.Cut(fault, ":")
		symptom, err := digest.Parse(symptomText)
		if err != nil {
			return err
		}
		c.Symptom = symptom.String()
		if c.Wrong, err = strconv.ParseInt(wrongText, 10, 64); err != nil {
			return errors.Unwrap(err)
		}
	}
	m.cases[name] = c
	return nil
}

// Writer writes a memento. The first error is kept by the underlying writer, which must be a buffered one.
type Writer struct{ io.Writer }

// Origin writes what the baseline holds for.
func (w Writer) Origin(driver, device string, seed uint64) {
	fmt.Fprintf(w, "# %s driver %s\n", mark, plain.Line(driver))
	fmt.Fprintf(w, "# %s device %s\n", mark, plain.Line(device))
	fmt.Fprintf(w, "# %s seed %d\n", mark, seed)
}

// Word stands for one case that ran.
type Word string

// NewWord describes a case.
func NewWord(name string, bench bool, c Case) Word {
	word := key(name, bench).String()
	if c.Subcases > 0 {
		word += fmt.Sprint("/", c.Subcases)
	}
	if symptom, err := digest.Parse(c.Symptom); err == nil {
		word += fmt.Sprintf(":%v:%d", symptom, c.Wrong)
	}
	return Word(word)
}

// Bare is the word without what depends on the data.
func (w Word) Bare() Word {
	if end := strings.IndexAny(string(w), "/:"); end >= 0 {
		return w[:end]
	}
	return w
}

// Words gives what is remembered of the cases, by group.
func (m Memento) Words() map[string][]Word { return m.groups }

// Ran writes the cases of one group. Lines end by their content, so that one more case changes one line.
func (w Writer) Ran(group string, words []Word) {
	slices.Sort(words)
	group = strings.Join(strings.Fields(plain.Line(group)), "_")
	shared := 0 // the leading digits that the words of a line share
	for n := len(words); n > 256; n /= 16 {
		shared++
	}
	for len(words) > 0 {
		fmt.Fprintf(w, "# %s ran %s", mark, group)
		for start := words[0][:shared]; len(words) > 0 && words[0][:shared] == start; words = words[1:] {
			fmt.Fprint(w, " ", words[0])
		}
		fmt.Fprintln(w)
	}
}
