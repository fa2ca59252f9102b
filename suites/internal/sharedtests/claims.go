package sharedtests

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/claims"
)

// Claims declares a case for each clGetDeviceInfo query of a subject, such as images, and for each rule that relates
// several queries (an agreement). The names of the cases begin with group.
func Claims(group string, subject claims.Subject) harness.Suite {
	return harness.Suite{
		harness.Test[claims.Query]{
			Name:   group + "/claim",
			Rule:   harness.API("Querying Devices"),
			Params: harness.Each("", claims.Queries(subject)...),
			Run: func(t *harness.T, q claims.Query) {
				require(t, q.Needs)
				t.CheckClaim(q.Param)
			},
		},
		harness.Test[claims.Agreement]{
			Name:   group + "/agreement",
			Rule:   harness.API("Querying Devices"),
			Params: harness.Each("", claims.Agreements(subject)...),
			Run:    checkAgreement,
		},
	}
}

// require skips the case if the function lacks names a feature that the device does not have.
func require(t *harness.T, lacks func(*cl.Device) string) {
	if lacks == nil {
		return
	}
	if feature := lacks(t.Device()); feature != "" {
		t.Skip(feature)
	}
}

func checkAgreement(t *harness.T, a claims.Agreement) {
	require(t, a.Needs)
	comparison := a.Compare(t.Device())
	check := harness.Check{
		Cause: "the device's claims break a rule: " + a.Name,
		Where: claims.Describe(t.Device()),
		Rule:  harness.API(a.Section),
		Got:   harness.Finding{Seen: comparison.Seen, Acceptable: comparison.Acceptable},
	}
	switch {
	case comparison.Holds:
		t.Right(1)
	case a.Policy:
		// The rule is our own and not the specification's, so breaking it is only a warning.
		t.Advise(func() { t.Check(check) })
	default:
		t.Check(check)
	}
}
