package catalogue

import (
	"slices"

	"clconform/harness"
	"clconform/internal/record"
)

// Checks lists, for each extension and OpenCL C feature, the cases that need it or declare that they cover it.
func Checks(cases []harness.Case) record.Checks {
	checks := record.Checks{}
	for _, c := range cases {
		covered := slices.Clone(c.Covers)
		for _, need := range c.Needs {
			covered = append(covered, need.Covers...)
		}
		slices.Sort(covered)
		for _, extension := range slices.Compact(covered) {
			checks[extension] = append(checks[extension], c.Name)
		}
	}
	return checks
}
