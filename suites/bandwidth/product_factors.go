package bandwidth

import (
	"bytes"
	"math"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/staging"
)

// factors are the inputs of a matrix multiplication: the rows of the left matrix and the columns of the right one. Rows
// repeat every 31 and columns every 29, so that the host has little to multiply. Neither period divides a kernel's tile
// size. The values are small integers, so that every sum is exact.
type factors struct {
	typ           staging.Type
	side          int
	rows, columns [][]int8
}

// longestFactor is the longest side of a matrix. The sums of that many products stay below 2^24, so a float holds them.
const longestFactor = 8192

func newFactors(t *harness.T, typ staging.Type, side int) factors {
	// Few floating-point values are negative, so that no sum is zero, which could have either sign.
	least, count := -8, 48
	if typ == staging.Int8 {
		least, count = math.MinInt8, 256
	}
	lines := func(period int) [][]int8 {
		lines := make([][]int8, period)
		for i := range lines {
			for range side {
				lines[i] = append(lines[i], int8(least+t.Rand().IntN(count)))
			}
		}
		return lines
	}
	return factors{typ: typ, side: side, rows: lines(31), columns: lines(29)}
}

// matrix returns a matrix of side x side elements. Its rows are the given lines, repeated until it is full.
func (f factors) matrix(lines [][]int8) []byte {
	return repeated(f.typ.Encode(slices.Concat(lines...)), f.side*f.side*f.typ.Size())
}

// right is the right matrix, row by row.
func (f factors) right() []byte {
	matrix, row := make([]byte, 0, f.side*f.side*f.typ.Size()), make([]int8, len(f.columns))
	for k := range f.side {
		for j, column := range f.columns {
			row[j] = column[k]
		}
		matrix = append(matrix, repeated(f.typ.Encode(row), f.side*f.typ.Size())...)
	}
	return matrix
}

func (f factors) product() stream {
	var rows []byte
	for _, row := range f.rows {
		sums := make([]uint32, len(f.columns))
		for j, column := range f.columns {
			for k := range f.side {
				sums[j] += uint32(row[k]) * uint32(column[k])
			}
			if f.typ.Sum() == harness.Float {
				sums[j] = math.Float32bits(float32(int32(sums[j])))
			}
		}
		rows = append(rows, repeated(cl.Bytes(sums), 4*f.side)...)
	}
	pattern := repeated(rows, len(rows)+pieceSize)
	return func(offset int, scratch []byte) []byte { return pattern[offset%len(rows):][:len(scratch)] }
}

func repeated(pattern []byte, size int) []byte {
	return bytes.Repeat(pattern, size/len(pattern)+1)[:size]
}
