package programs

import (
	"encoding/json"
	"errors"
	"fmt"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"clconform/ckw"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// This file reads and writes program.json, the file in which the fuzzer saves a kernel with its range and its data.

// The versions of program.json that Save writes. A SYCL kernel has a later one, so that an older release does not take
// it for OpenCL C.
const (
	openCLFormat = 3
	newestFormat = 4
)

// format1 is the types of package tile as encoding/json writes them, with a number for each enumeration. Only
// [launch.SaveForShrinking] adds a style, and SYCL.
type format1 struct {
	Program *tile.Program
	tile.Launch
	Style ckw.Style
	SYCL  *ckw.Memory
}

// format3 has the same fields, and a name for each enumeration. Format 2 is the same without a style, and
// format 4 adds SYCL.
type format3 struct {
	Format    int
	Generator int         `json:",omitzero"`
	Style     ckw.Style   `json:",omitzero"`
	SYCL      *ckw.Memory `json:",omitzero"`
	Program   *namedProgram
	tile.Launch
}

func (k kernel) Save() ([]byte, error) {
	format := openCLFormat
	if k.job.SYCL != nil {
		format = newestFormat
	}
	data, err := json.Marshal(format3{
		Format:    format,
		SYCL:      k.job.SYCL,
		Generator: k.generator,
		Style:     k.job.Style,
		Program:   nameProgram(k.job.Program),
		Launch:    k.job.Launch,
	})
	return append(data, '\n'), err
}

var errNoProgram = errors.New("it holds no program")

func withoutByteOrderMark(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

// decode reads a saved program of any format. It does not validate it.
func decode(data []byte) (kernel, error) {
	data, err := withoutByteOrderMark(data)
	if err != nil {
		return kernel{}, err
	}
	if err := checkText(data); err != nil {
		return kernel{}, err
	}
	var header struct{ Format int }
	if err := json.Unmarshal(data, &header); err != nil {
		return kernel{}, err
	}
	switch {
	case header.Format > newestFormat:
		return kernel{}, fmt.Errorf("it is of format %d, and this release reads up to %d: upgrade clconform",
			header.Format, newestFormat)
	case header.Format >= 2:
		return decodeFormat3(data)
	}
	return decodeFormat1(data)
}

func decodeFormat1(data []byte) (kernel, error) {
	var file format1
	if err := json.Unmarshal(data, &file); err != nil {
		return kernel{}, err
	}
	if file.Program == nil {
		return kernel{}, errNoProgram
	}
	return kernel{job: launch.Job{Program: file.Program, Launch: file.Launch, Style: file.Style, SYCL: file.SYCL}}, nil
}

func decodeFormat3(data []byte) (kernel, error) {
	var file format3
	if err := json.Unmarshal(data, &file); err != nil {
		return kernel{}, err
	}
	if file.Program == nil {
		return kernel{}, errNoProgram
	}
	program, err := file.Program.resolve()
	if err != nil {
		return kernel{}, err
	}
	job := launch.Job{Program: program, Launch: file.Launch, Style: file.Style, SYCL: file.SYCL}
	return kernel{job: job, generator: file.Generator}, nil
}
