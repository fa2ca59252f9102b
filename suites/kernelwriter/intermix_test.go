package kernelwriter

import "testing"

func TestIntermixes(t *testing.T) {
	texts := []string{"0: 57\n", "1: 86\n"}
	for output, want := range map[string]bool{
		"0: 57\n1: 86\n":        true,
		"1: 86\n0: 57\n":        true,
		"0: 1: 5867\n\n":        true,
		"0: 86\n1: 57\n":        false,
		"0: 75\n1: 86\n":        false,
		"0: 57\n":               false,
		"0: 57\n0: 57\n":        false,
		"0: 57\n1: 86\n1: 86\n": false,
		"":                      false,
	} {
		if intermixes(output, texts) != want {
			t.Errorf("%q: want %t", output, want)
		}
	}
}
