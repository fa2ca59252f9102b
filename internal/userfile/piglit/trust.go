package piglit

import (
	"errors"
	"fmt"
	"strings"

	"clconform/harness"
)

// Trust describes expected values that come from a trusted run, and not from the kernel's author. Another correct
// device may round differently, so it says how far a result may lie from them. Package rounding applies it.
type Trust struct {
	Members []Member // those of one element; nil if the values are the author's
	// Precision is the number of leading bits in which a floating-point value must agree. It is 0 for a kernel that
	// has no floating-point arithmetic, whose results must be exact.
	Precision int
	Outliers  int // how many values may differ by more
}

// Member is a run of scalars in an element of a buffer or an image.
type Member struct {
	Scalar    harness.Scalar
	Count     int
	IsPadding bool // these are bytes that may hold anything
}

const paddingWord = "padding"

func (m Member) String() string {
	name := m.Scalar.String()
	if m.IsPadding {
		name = paddingWord
	}
	if m.Count == 1 {
		return name
	}
	return fmt.Sprintf("%s[%d]", name, m.Count)
}

// parseTrust reads what follows the word "members", such as "float[3],padding[4] precision 10".
func parseTrust(w *words) (t Trust, err error) {
	for word := range strings.SplitSeq(w.next(), ",") {
		m, err := parseMember(word)
		if err != nil {
			return t, err
		}
		t.Members = append(t.Members, m)
	}
	const bitsOfADouble = 53
	if t.Precision, err = w.count("precision", bitsOfADouble); err == nil && t.Precision > 0 {
		t.Outliers, err = w.count("outliers", MaxTestBytes)
	}
	return t, err
}

func parseMember(word string) (Member, error) {
	rest, isPadding := strings.CutPrefix(word, paddingWord)
	if isPadding {
		word = "uchar" + rest
	}
	var a Argument
	if a.parseType(word, strings.Contains(word, "[")) != nil || a.VectorWidth != 1 {
		return Member{}, errors.New("members needs a list such as float[3],padding[4]")
	}
	return Member{a.Scalar, a.Length, isPadding}, nil
}
