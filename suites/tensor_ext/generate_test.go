package tensorext

import (
	"testing"

	"clconform/reference/tensor"
)

func TestShrinkFindsTheSimplestFailure(t *testing.T) {
	start := tensor.New(tensor.FP32, 7, 5, 9, 4).InOrder(2, 0, 3).With(tensor.MutableShape, tensor.MutableLayout)
	got := shrink(start, func(d tensor.Descriptor) bool { return d.Validate() == nil && geometry(d).Span >= 3 })
	if want := tensor.New(tensor.FP32, 3); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
