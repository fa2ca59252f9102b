package piglit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"clconform/harness/cl"
)

// launch holds the keys of a piglit file that describe a kernel launch. A test takes them from [config] unless it has
// its own.
type launch struct {
	kernel                string
	mustDiffer            bool  // the test expects the output to differ from the listed values
	dimensions            int   // 0 if it is not given
	global, local, offset sizes // nil for NULL
}

// sizes is up to three numbers, as they were written.
type sizes []int

var identifier = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*$`)

func (l *launch) set(e entry) (err error) {
	switch e.key {
	case "kernel_name":
		l.kernel = e.value
		if strings.EqualFold(e.value, "null") {
			l.kernel = ""
		} else if !identifier.MatchString(e.value) {
			err = fmt.Errorf("%s is not the name of a kernel", quoted(e.value))
		}
	case "expect_test_fail":
		l.mustDiffer, err = parseBool(e.value)
	case "dimensions":
		l.dimensions, err = parseCount(e.value, 3)
		if l.dimensions < 1 {
			err = fmt.Errorf("dimensions is 1, 2 or 3, not %s", quoted(e.value))
		}
	case "global_size":
		l.global, err = parseSizes(e, maxWorkItems)
	case "local_size":
		l.local, err = parseSizes(e, maxWorkItems)
	case "global_offset":
		l.offset, err = parseSizes(e, maxOffset)
	default:
		err = fmt.Errorf("%s is no key of this section", quoted(e.key))
	}
	return err
}

func parseSizes(e entry, most int) (s sizes, err error) {
	words := strings.Fields(e.value)
	if strings.EqualFold(e.value, "null") {
		return nil, nil
	}
	if len(words) > 3 {
		return nil, fmt.Errorf("%s is more than three numbers", quoted(e.value))
	}
	for _, word := range words {
		n, err := parseCount(word, most)
		if err != nil {
			return nil, fmt.Errorf("%w, the limit of %s", err, e.key)
		}
		s = append(s, n)
	}
	return s, nil
}

// used returns one number for each dimension, with 0 for those that are missing.
func (s sizes) used(dimensions int) []int {
	if s == nil {
		return nil
	}
	return slices.Concat(s, sizes{0, 0})[:dimensions]
}

// describe sets a test's kernel and range from the keys.
func (l launch) describe(test *Test) error {
	n := max(l.dimensions, 1)
	test.Kernel, test.MustDiffer = l.kernel, l.mustDiffer
	test.Range = cl.Range{Global: l.global.used(n), Local: l.local.used(n), Offset: l.offset.used(n)}
	switch {
	case test.Kernel == "":
		return errors.New("the test has no kernel_name, nor has [config]")
	case l.global == nil || slices.Contains(test.Range.Global, 0) || slices.Contains(test.Range.Local, 0):
		return errors.New("global_size and local_size need a number above 0 for each dimension")
	// Piglit has a test that expects a skip for such a work-group.
	case tooMany(test.Range.Global) && !tooMany(test.Range.Local):
		return fmt.Errorf("the test passes the limit of %d work-items", maxWorkItems)
	}
	for _, key := range []struct {
		name   string
		sizes  sizes
		filler int // the largest number that has no effect
	}{{"global_size", l.global, 1}, {"local_size", l.local, 1}, {"global_offset", l.offset, 0}} {
		switch {
		case len(key.sizes) <= n || slices.Max(key.sizes[n:]) <= key.filler:
		case l.dimensions == 0:
			return fmt.Errorf("%s has several dimensions: add the key dimensions", key.name)
		case len(key.sizes) < 3:
			return fmt.Errorf("%s has %d numbers, and dimensions is %d", key.name, len(key.sizes), n)
		default: // piglit requires three numbers, and its own files have arbitrary ones in the unused dimensions
			test.HasUnusedSizes = true
		}
	}
	return nil
}

func tooMany(sides []int) bool {
	items := 1.0 // a float, so that the product cannot overflow
	for _, side := range sides {
		items *= float64(side)
	}
	return items > maxWorkItems
}
