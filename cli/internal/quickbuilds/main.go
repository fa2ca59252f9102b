// Command quickbuilds writes the evidence by which the quick profile is chosen: the time of each of its builds, and the
// faults that each catches. `make quick-builds` runs it in the root of a checkout.
//
//	quickbuilds SELFTEST_OUTPUT [RUN_FOLDER...]
//
// The first argument is what `clconform selftest` has printed. Each folder has a run of the quick profile, and gives
// its name to a column of times.
package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"clconform/cli/internal/catalogue"
	"clconform/harness"
	"clconform/internal/selftest"
	"clconform/internal/selftest/faults"
	"clconform/reports"
)

const (
	catchersFile = "internal/selftest/catchers.csv"
	buildsFile   = "docs/quick-builds.csv"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: quickbuilds SELFTEST_OUTPUT [RUN_FOLDER...]")
	}
	if err := renew(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func renew(selftestOutput string, folders []string) error {
	printed, err := os.ReadFile(selftestOutput)
	if err != nil {
		return err
	}
	catchers := renewedCatchers(selftest.Catchers(), string(printed))
	rows := [][]string{{"fault", "case"}}
	for _, fault := range slices.Sorted(maps.Keys(catchers)) {
		rows = append(rows, []string{fault, catchers[fault]})
	}
	if err := writeTable(catchersFile, rows); err != nil || len(folders) == 0 {
		return err
	}

	real, err := realFaults("baselines")
	if err != nil {
		return err
	}
	var runs []timing
	for _, folder := range folders {
		run, err := readTiming(folder)
		if err != nil {
			return err
		}
		runs = append(runs, run)
	}
	return writeTable(buildsFile, table(quickCases(), runs, real, catchers))
}

func quickCases() []harness.Case {
	return slices.DeleteFunc(catalogue.Listed().Cases(), func(c harness.Case) bool { return !c.Quick })
}

// caughtRow matches a row of the self-test's table: the fault, its verdict, the seconds and the case.
var caughtRow = regexp.MustCompile(`(?m)^ *(\S+) +` + string(selftest.Caught) + ` +[0-9.]+ +(\S+) *$`)

// renewedCatchers keeps the old catcher of a fault that the self-test has not tried, such as one that needs a GPU.
func renewedCatchers(old map[string]string, printed string) map[string]string {
	for _, row := range caughtRow.FindAllStringSubmatch(printed, -1) {
		old[row[1]] = row[2]
	}
	renewed := map[string]string{}
	for _, fault := range faults.All() {
		if catcher, known := old[fault.Name]; known {
			renewed[fault.Name] = catcher
		}
	}
	return renewed
}

// timing is the seconds that each case took in one run.
type timing struct {
	name    string
	seconds map[string]float64
}

func readTiming(folder string) (timing, error) {
	run := timing{filepath.Base(folder), map[string]float64{}}
	file, err := os.Open(filepath.Join(folder, reports.FileName))
	if err != nil {
		return run, err
	}
	defer file.Close()
	results, err := reports.NewReader(file)
	for err == nil {
		var r reports.Result
		if r, err = results.Next(); err == nil {
			run.seconds[r.Name] = r.Seconds
		}
	}
	if errors.Is(err, io.EOF) {
		return run, nil
	}
	return run, err
}

func writeTable(name string, rows [][]string) error {
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		return err
	}
	return os.WriteFile(name, text.Bytes(), 0o644)
}
