package referee

import (
	"context"
	"errors"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/userfile"
	"clconform/internal/userfile/piglit"
	"clconform/internal/userfile/rounding"
)

// This file takes a test's expected values from the reference, and finds out which of them a correct device must give.

// trial is one test on its way to a verdict.
type trial struct {
	*Referee
	c        harness.Case
	job      userfile.Job // its test has no arg_out, and after trust no random input
	settings harness.Settings

	trusted     Launch
	trustedMode harness.BuildMode
	optimised   Launch // on the reference, after tryVariants
	// expected has an arg_out for each argument that is still judged.
	expected []piglit.Argument
	// varying has the reason for each argument that is no longer judged, by its name.
	varying  map[string]string
	evidence []string
}

// WithoutExpectations returns the same launch with no arg_out. An output becomes an input with its first content.
func WithoutExpectations(test *piglit.Test) *piglit.Test {
	plain := test.Clone()
	plain.Out, plain.MustDiffer = nil, false
	for _, a := range test.Distinct()[len(test.In):] {
		a.Fill, a.Data = piglit.FromFile, a.WrongContent()
		a.Values, a.Tolerance, a.Trust = nil, piglit.Tolerance{}, piglit.Trust{}
		plain.In = append(plain.In, a)
	}
	return plain
}

func (t *trial) onReference(ctx context.Context, j userfile.Job, mode harness.BuildMode) (Launch, error) {
	s := t.settings
	s.Build = mode
	return t.OnReference(ctx, t.c, j, s)
}

// errNoResult means that the reference cannot run a test.
var errNoResult = errors.New("the reference gives no result")

// trust runs the test on the reference, without the optimiser if that works, and expects its results.
func (t *trial) trust(ctx context.Context) (err error) {
	described := t.job
	described.Describe = true
	for _, t.trustedMode = range []harness.BuildMode{harness.Unoptimised, harness.Optimised} {
		if t.trusted, err = t.onReference(ctx, described, t.trustedMode); err != nil {
			return err
		}
		if t.trusted.Observation != nil {
			t.job.Test, t.expected = Expecting(t.job.Test, t.trusted.Observation)
			return nil
		}
	}
	return errNoResult
}

// Expecting returns an arg_out for each result of a launch, and the test with the random inputs of that launch.
func Expecting(test *piglit.Test, o *userfile.Observation) (fixed *piglit.Test, expected []piglit.Argument) {
	fixed = WithoutExpectations(test)
	for i, a := range fixed.In {
		if a.Fill == piglit.Random {
			fixed.In[i].Fill, fixed.In[i].Data = piglit.FromFile, o.Random[a.Name]
		}
		if a.IsMemory() {
			out := a.WithData(o.Results[a.Name])
			out.Trust = piglit.Trust{Members: o.Members[a.Name], Precision: o.Precision}
			expected = append(expected, out)
		}
	}
	return fixed, expected
}

// expecting returns the job with the expected values that are left.
func (t *trial) expecting() userfile.Job {
	j := t.job
	j.Test = j.Test.Clone()
	j.Test.Out = t.expected
	return j
}

// farValues counts the values of an argument that rounding does not explain.
func (t *trial) farValues(out piglit.Argument, want, seen *userfile.Observation) int {
	in, _ := piglit.Find(t.job.Test.In, out.Name)
	return rounding.Compare(out, in.Content(nil), want.Results[out.Name], seen.Results[out.Name]).Far.Count
}

// agree reports whether two launches have ended, and with the same results but for rounding.
func (t *trial) agree(a, b Launch) bool {
	differs := func(out piglit.Argument) bool {
		return t.farValues(out, a.Observation, b.Observation) > out.Trust.Outliers
	}
	return a.Observation != nil && b.Observation != nil && !slices.ContainsFunc(t.expected, differs)
}

// A variant is another way to run a test that a correct device might have chosen itself.
type variant struct {
	// reason explains a result that changes with the variant. It is "" if the variant only rounds differently.
	reason string
	// change changes a job and its test, or reports that the variant does not apply.
	change func(t *trial, j *userfile.Job) bool
}

// variants has those with a reason first. A result that varies would otherwise count as one that rounding changes.
var variants = []variant{
	{"it changes when the reference runs the kernel again", func(*trial, *userfile.Job) bool { return true }},
	{"it depends on the order in which work-items run", reverseOrder},
	{"it depends on the size of a work-group, which the test leaves to the device", singleItemGroups},
	{"", nudgeInputs},
	{"", whenInexact(prepend("#pragma OPENCL FP_CONTRACT OFF\n"))},
	{"", whenInexact(func(_ *trial, j *userfile.Job) bool {
		j.Source.Options += " -cl-unsafe-math-optimizations"
		return true
	})},
}

func whenInexact(change func(*trial, *userfile.Job) bool) func(*trial, *userfile.Job) bool {
	return func(t *trial, j *userfile.Job) bool { return t.trusted.Precision != rounding.Exact && change(t, j) }
}

func prepend(text string) func(*trial, *userfile.Job) bool {
	return func(_ *trial, j *userfile.Job) bool {
		j.Source.Source = text + "#line 1\n" + j.Source.Source
		return j.Binary == nil
	}
}

var nudgeInputs = whenInexact(func(t *trial, j *userfile.Job) bool {
	for i, a := range j.Test.In {
		if members := t.trusted.Members[a.Name]; members != nil {
			trust := piglit.Trust{Members: members, Precision: t.trusted.Precision}
			j.Test.In[i].Fill, j.Test.In[i].Data = piglit.FromFile, rounding.Nudge(trust, a.Content(nil))
		}
	}
	return true
})

// reversedIDs gives each work-item the ids of its mirror image, so that a device runs them in the opposite order.
const reversedIDs = `#define get_local_id(d) (get_local_size(d) - 1 - get_local_id(d))
#define get_group_id(d) (get_num_groups(d) - 1 - get_group_id(d))
#define get_global_id(d) (2 * get_global_offset(d) + get_global_size(d) - 1 - get_global_id(d))
#define get_local_linear_id() (get_local_size(0) * get_local_size(1) * get_local_size(2) - 1 - get_local_linear_id())
#define get_global_linear_id() \
	(get_global_size(0) * get_global_size(1) * get_global_size(2) - 1 - get_global_linear_id())
`

func reverseOrder(t *trial, j *userfile.Job) bool {
	return !t.trusted.HidesIDs && isUniform(j.Test.Range) && prepend(reversedIDs)(t, j)
}

func isUniform(r cl.Range) bool {
	for axis, local := range r.Local {
		if r.Global[axis]%local != 0 {
			return false
		}
	}
	return true
}

func singleItemGroups(_ *trial, j *userfile.Job) bool {
	r := &j.Test.Range
	applies := r.Local == nil
	r.Local = slices.Repeat([]int{1}, len(r.Global))
	return applies
}

// outlierMargin allows for a device that rounds worse than any variant.
const outlierMargin = 4

// tryVariants runs each variant on the reference. A result that rounding changes gets that many outliers, and one that
// anything else changes is no longer expected.
func (t *trial) tryVariants(ctx context.Context) (err error) {
	if t.optimised, err = t.onReference(ctx, t.job, harness.Optimised); err != nil {
		return err
	}
	for _, v := range variants {
		j := t.job
		j.Test = j.Test.Clone()
		if !v.change(t, &j) {
			continue
		}
		mode, unchanged := t.trustedMode, t.trusted
		if j.Source.Options != t.job.Source.Options { // such an option acts through the optimiser
			mode, unchanged = harness.Optimised, t.optimised
		}
		l, err := t.onReference(ctx, j, mode)
		if err != nil {
			return err
		}
		if l.Observation == nil || unchanged.Observation == nil {
			continue
		}
		if v.reason != "" {
			t.dropDiffering(l, v.reason)
			continue
		}
		for i, out := range t.expected {
			far := t.farValues(out, unchanged.Observation, l.Observation)
			t.expected[i].Trust.Outliers = max(out.Trust.Outliers, outlierMargin*far)
		}
	}
	return nil
}

// dropDiffering stops expecting the results in which a launch differs from the trusted one.
func (t *trial) dropDiffering(l Launch, reason string) {
	t.expected = slices.DeleteFunc(t.expected, func(out piglit.Argument) bool {
		differs := l.Observation != nil && t.farValues(out, t.trusted.Observation, l.Observation) > out.Trust.Outliers
		if differs {
			t.varying[out.Name] = reason
		}
		return differs
	})
}

// dropUncheckable stops expecting each result that has so many outliers that a kernel which stores nothing would do.
func (t *trial) dropUncheckable() {
	t.expected = slices.DeleteFunc(t.expected, func(out piglit.Argument) bool {
		in, _ := piglit.Find(t.job.Test.In, out.Name)
		before := in.Content(nil)
		far := rounding.Compare(out, before, out.Data, before).Far.Count
		if 0 < far && far <= out.Trust.Outliers {
			t.varying[out.Name] = "rounding can change too many of its values"
		}
		return t.varying[out.Name] != ""
	})
}
