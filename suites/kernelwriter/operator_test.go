package kernelwriter

import (
	"math/rand/v2"
	"testing"

	"clconform/reference/tile"
)

// The interpreter and the plain loops share no code, so their agreement checks both.
func TestTheInterpreterAgreesWithTheLoops(t *testing.T) {
	for _, l := range layers {
		for _, n := range []network{{l, tile.Float, buffer, 3}, {l, tile.Half, buffer, 9}, {l, tile.Float, image, 8}} {
			job, err := n.job(rand.New(rand.NewPCG(1, 1)))
			if err != nil {
				t.Fatal(err)
			}
			got, err := tile.Device{}.Run(job.Program, job.Launch)
			if err != nil {
				t.Fatalf("%v: %v", n, err)
			}
			for i, want := range n.byLoops(job).Tensors[2] {
				if !n.typ.Accepts(want, got.Tensors[2][i]) {
					t.Fatalf("%v: element %d is %v, want %v", n, i, got.Tensors[2][i].Float, want.Float)
				}
			}
		}
	}
}

func TestInfinityAndNaNHaveSeveralSpellings(t *testing.T) {
	got := otherSpellings.ReplaceAllString("-infinity,INFINITY,-nan,nan(0x1),-NAN,NaN,Inf", "$1$2$3")
	if want := "-inf,INF,nan,nan,NAN,NaN,Inf"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
