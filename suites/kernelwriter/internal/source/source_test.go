package source

import (
	"slices"
	"strings"
	"testing"

	"clconform/harness"
)

func allForms() (all []*form) {
	for _, file := range fileNames() {
		all = append(all, forms()[file]...)
	}
	return all
}

func TestEveryFileOfFormsIsRead(t *testing.T) {
	for _, entry := range harness.Must(files.ReadDir("forms")) {
		if len(forms()[strings.TrimSuffix(entry.Name(), ".cl")]) == 0 {
			t.Errorf("no form is read from %s", entry.Name())
		}
	}
}

// An EXPECT that is not read as one would reach the driver, which would be blamed for refusing it.
func TestEveryFormStatesItsResultsInAWayThatIsRead(t *testing.T) {
	for _, f := range allForms() {
		stated, read := strings.Count(f.text, "EXPECT("), len(expectCall.FindAllString(f.text, -1))
		if stated != read {
			t.Errorf("%s/%s has %d EXPECTs, of which %d are read", f.file, f.name, stated, read)
		}
		if stated == 0 && printedLines(f.text) == nil {
			t.Errorf("%s/%s checks nothing", f.file, f.name)
		}
		if hasLines := strings.Contains(f.text, "#ifdef INVALID\n"); hasLines != (f.invalid != "") {
			t.Errorf("%s/%s must have both invalid lines and a tag for them, or neither", f.file, f.name)
		}
	}
}

func TestTheQuickProfileHasEveryFormWithEveryScalarType(t *testing.T) {
	quick := map[*form][]harness.Scalar{}
	for i := range batches() {
		if i.quick() {
			quick[i.form] = append(quick[i.form], i.typ.Scalar)
		}
	}
	for _, f := range allForms() {
		if quick[f] == nil {
			t.Errorf("%s/%s has no quick case", f.file, f.name)
		}
		for _, typ := range f.types {
			if !slices.Contains(quick[f], typ.Scalar) {
				t.Errorf("%s/%s has no quick case of %v", f.file, f.name, typ.Scalar)
			}
		}
	}
}

func TestABadHeadingIsAnError(t *testing.T) {
	for heading, want := range map[string]string{
		"swap each_type":          "cannot read the heading",
		"swap (6.5.16) each_typo": "the unknown tag each_typo",
	} {
		_, err := parseForms("expression", "\n// FORM "+heading+"\nTEST {}\n")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the heading %q gives the error %v; want one with %q", heading, err, want)
		}
	}
}
