package slice

import (
	"strings"
	"testing"

	"clconform/reference/numeric"
)

func TestValidateGivesTheReason(t *testing.T) {
	for _, c := range []struct {
		channels, outputs int
		want              string
	}{
		{24, 3, ""}, {7, 1, ""}, {24, 5, "do not divide"}, {24, 4, "6 channels each is not a multiple of 4"},
		{24, 0, "at least 1"}, {0, 1, "at least 1"},
	} {
		err := Config{Tensor: Tensor{1, 2, 3, c.channels}, Outputs: c.outputs}.Validate()
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d channels into %d: got %v, want %q", c.channels, c.outputs, err, c.want)
		}
	}
}

func TestElementsAreNormalNumbers(t *testing.T) {
	for _, format := range []numeric.Format{numeric.Binary32, numeric.Binary16} {
		c := Config{Tensor: Tensor{2, 16, 16, 32}, Outputs: 2, Half: format == numeric.Binary16}
		for data := c.elements(1); len(data) > 0; data = data[c.Format().Size():] {
			for _, x := range c.Format().Decode(data) {
				x = max(x, -x)
				if !(x >= format.MinNormal() && x <= format.Max()) {
					t.Fatalf("%v holds %v", c.Format(), x)
				}
			}
		}
	}
}
