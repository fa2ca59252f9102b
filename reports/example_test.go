package reports_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"strings"

	"clconform/reports"
)

const resultsFile = `{"kind":"run","format":1,"seed":1,"profile":"quick","devices":[{"id":0,"name":"Example GPU"}]}
{"kind":"case","device":0,"name":"images/query/formats","status":"pass"}
{"kind":"case","device":0,"name":"images/sample/2d","status":"fail","cause":"wrong texel"}
{"kind":"case","device":0,"name":"images/write/3d","status":"crash"}
`

// This example reads a results file and prints the results that a baseline does not expect.
func Example() {
	baseline, err := reports.ReadBaseline("known.csv", strings.NewReader("images/sample,Fail\n"))
	if err != nil {
		log.Fatal(err)
	}
	reader, err := reports.NewReader(strings.NewReader(resultsFile))
	if err != nil {
		log.Fatal(err)
	}
	for {
		result, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			log.Fatal(err)
		}
		if baseline.Judge(result).Unexpected() {
			fmt.Println(result.Name, result.Status)
		}
	}
	// Output: images/write/3d crash
}

func ExampleCompare() {
	before := reports.Outcome{Status: reports.Pass, Subcases: 4}
	now := reports.Result{Status: reports.Pass, Subcases: 3}

	judgement := reports.Compare(before, now)
	fmt.Println(judgement.Change.Worse(), judgement.Detail)
	// Output: true 3 of its subcases ran, and 4 did before
}
