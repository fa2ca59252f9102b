package baseline

import (
	"regexp"
	"strings"

	"clconform/internal/record"
	"clconform/reports"
)

// A baseline's record holds the outcome of every case that ran. This file updates it from a run. A campaign is a run of
// the fuzzer, and an Extra result is a fault that belongs to no case.

// renewRecord stores the outcomes of the cases that this run tried, and leaves the others unchanged.
func (u *Update) renewRecord() {
	r, c := u.record, u.column
	if u.Catalogue != nil {
		r.ResolveDigests(u.Catalogue)
	}
	untried := r.Len()
	for _, row := range u.tried {
		if r.Outcome(row.Kind, row.Name).Ran() {
			untried--
		}
	}
	// Each branch of a driver has its own version string and may run on another machine. To avoid merge conflicts, the
	// driver is updated only when a complete run has a new release number.
	driver := c.Device.Platform + " " + c.Device.Driver
	if r.Driver == "" || untried == 0 && release(driver) != release(r.Driver) {
		r.Driver, r.Device = driver, c.Device.Name
	}
	if r.Build == "" {
		r.Build = c.Build.ModeName()
	}
	if compiler := c.SYCLCompiler(); compiler != "" && (r.SYCL == "" || untried == 0) {
		r.SYCL = compiler
	}
	hasOtherSeed := r.Seed != nil && *r.Seed != c.Seed() && !c.IsCampaign()
	if !c.IsCampaign() && (r.Seed == nil || untried == 0) {
		r.Seed = new(c.Seed())
	}
	for _, row := range u.tried {
		switch old := r.Outcome(row.Kind, row.Name); {
		case row.Extra && !row.Status.Faulty():
			r.Set(row.Kind, row.Name, reports.Outcome{})
		case hasOtherSeed && untried > 0: // everything but the status depends on the seed
			if old.Status != row.Status {
				r.Set(row.Kind, row.Name, reports.Outcome{Status: row.Status})
			}
		case hasOtherSeed || !u.isStillValid(old, row):
			r.Set(row.Kind, row.Name, row.Outcome())
		}
	}
}

// isStillValid reports whether a recorded outcome can stay as it is. It ignores differences that vary at random, so
// that the record does not change with every run.
func (u *Update) isStillValid(old reports.Outcome, row *record.Row) bool {
	if u.isFlake(row) && row.Outcome().Ran() {
		hasExactStatus := old.Status.Faulty() || old.Status == reports.Pass || old.Status == reports.Warn
		return hasExactStatus && !old.Outdated()
	}
	if old.Status == reports.Pass && row.Status == reports.Warn && row.SecondTry == reports.Pass {
		return true
	}
	now := row.Outcome()
	now.Wrong = old.Wrong
	if now != old {
		return false
	}
	// Only the number of wrong values differs. Keep the old number unless it has changed a lot, up or down.
	grew := reports.Compare(old, row.Result).Change.Worse()
	shrank := reports.Compare(row.Outcome(), reports.Result{Status: old.Status, Wrong: old.Wrong}).Change.Worse()
	return !grew && !shrank
}

var releaseNumber = regexp.MustCompile(`^.*? \d+(\.\d+)*`)

// release returns the platform's name and the leading number of the driver's version.
func release(driver string) string {
	driver = strings.ToLower(strings.Join(strings.Fields(driver), " "))
	if short := releaseNumber.FindString(driver); short != "" {
		return short
	}
	return driver
}
