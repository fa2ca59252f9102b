package programs

import (
	"encoding/json"
	"errors"
	"fmt"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"clconform/internal/launch"
	"clconform/reference/tile"
)

// This file reads and writes program.json, the file in which the fuzzer saves a kernel with its range and its data.

// newestFormat is the version of program.json that Save writes.
const newestFormat = 2

// format1 is the types of package tile as encoding/json writes them, with a number for each enumeration.
type format1 struct {
	Program *tile.Program
	tile.Launch
}

// format2 has the same fields, and a name for each enumeration.
type format2 struct {
	Format    int
	Generator int `json:",omitzero"`
	Program   *namedProgram
	tile.Launch
}

func (k kernel) Save() ([]byte, error) {
	data, err := json.Marshal(format2{
		Format:    newestFormat,
		Generator: k.generator,
		Program:   nameProgram(k.job.Program),
		Launch:    k.job.Launch,
	})
	return append(data, '\n'), err
}

var errNoProgram = errors.New("it holds no program")

// decode reads a saved program of any format. It does not validate it.
func decode(data []byte) (kernel, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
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
	case header.Format == 2:
		return decodeFormat2(data)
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
	return kernel{job: launch.Job{Program: file.Program, Launch: file.Launch}}, nil
}

func decodeFormat2(data []byte) (kernel, error) {
	var file format2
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
	return kernel{job: launch.Job{Program: program, Launch: file.Launch}, generator: file.Generator}, nil
}
