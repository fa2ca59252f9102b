package baseline

import (
	"regexp"
	"strings"

	"clconform/internal/record"
	"clconform/reports"
)

// renewRecord puts in the outcomes of the cases that were tried, and leaves the others.
func (u *Update) renewRecord() {
	r, c := u.record, u.column
	if u.Catalogue != nil {
		r.Name(u.Catalogue)
	}
	untried := r.Len()
	for _, row := range u.tried {
		if r.Outcome(row.Kind, row.Name).Ran() {
			untried--
		}
	}
	// Every branch has a version of its own, and runs on a machine of its own. Those are not worth a conflict.
	if driver := c.Device.Platform + " " + c.Device.Driver; r.Driver == "" || untried == 0 && release(driver) != release(r.Driver) {
		r.Driver, r.Device = driver, c.Device.Name
	}
	if r.Build == "" {
		r.Build = c.Build.ModeName()
	}
	reseeded := r.Seed != nil && *r.Seed != c.Seed() && !c.IsCampaign()
	if !c.IsCampaign() && (r.Seed == nil || untried == 0) {
		r.Seed = new(c.Seed())
	}
	for _, row := range u.tried {
		switch old := r.Outcome(row.Kind, row.Name); {
		case row.Extra && !row.Status.Faulty():
			r.Set(row.Kind, row.Name, reports.Outcome{})
		case reseeded && untried > 0: // all else depends on the data
			if old.Status != row.Status {
				r.Set(row.Kind, row.Name, reports.Outcome{Status: row.Status})
			}
		case reseeded || !u.stillHolds(old, row):
			r.Set(row.Kind, row.Name, row.Outcome())
		}
	}
}

// stillHolds keeps a line of the record from changing with what varies by chance.
func (u *Update) stillHolds(old reports.Outcome, row *record.Row) bool {
	if u.isFlake(row) && row.Outcome().Ran() {
		return old.Ran() && !old.Outdated() && (old.Status.Faulty() || old.Status == reports.Pass || old.Status == reports.Warn)
	}
	if old.Status == reports.Pass && row.Status == reports.Warn && row.SecondTry == reports.Pass {
		return true
	}
	now := row.Outcome()
	now.Wrong = old.Wrong
	reverse := reports.Result{Status: old.Status, Wrong: old.Wrong}
	return now == old && !reports.Compare(old, row.Result).Change.Worse() && !reports.Compare(row.Outcome(), reverse).Change.Worse()
}

var releaseNumber = regexp.MustCompile(`^.*? \d+(\.\d+)*`)

// release is a platform and the leading number of its driver's version.
func release(driver string) string {
	driver = strings.ToLower(strings.Join(strings.Fields(driver), " "))
	if short := releaseNumber.FindString(driver); short != "" {
		return short
	}
	return driver
}
