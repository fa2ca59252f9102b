package userfile

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"clconform/internal/userfile/piglit"
)

// This file saves a test, with its program and its data, in a folder that needs nothing else.

// The folders beside saved tests.
const (
	DataFolder     = "data"
	ProgramsFolder = "programs"
)

// PartsMark is the file that keeps a search for tests out of the folder of programs.
const PartsMark = "no-tests-here.txt"

// contentName names a file after its content, so that tests share equal data and nothing else is overwritten.
func contentName(content []byte) string { return fmt.Sprintf("%.12x", sha256.Sum256(content)) }

// save writes a file that is named after its content, unless it is there already. name is relative to dir.
func save(dir, name string, content []byte) error {
	name = filepath.Join(dir, name)
	if info, err := os.Stat(name); err == nil && info.Size() == int64(len(content)) {
		return nil
	}
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, content, 0o666))
}

// saveData saves the Data of the arguments below dir, and replaces it by a File whose path starts there.
func saveData(dir string, arguments []piglit.Argument) error {
	for i, a := range arguments {
		if a.Fill != piglit.FromFile || a.Data == nil {
			continue
		}
		arguments[i].File = path.Join(DataFolder, contentName(a.Data)+".bin")
		arguments[i].Data = nil
		if err := save(dir, arguments[i].File, a.Data); err != nil {
			return err
		}
	}
	return nil
}

// SaveOutputs saves the data of new arg_out lines beside a test's file. Memory that the kernel has not changed keeps
// the file of its arg_in.
func SaveOutputs(test *piglit.Test, outputs []piglit.Argument) error {
	dir := filepath.Dir(test.File)
	for i, out := range outputs {
		in, _ := piglit.Find(test.In, out.Name)
		if file, err := filepath.Rel(dir, in.File); err == nil && in.File != "" && bytes.Equal(in.Data, out.Data) {
			outputs[i].File, outputs[i].Data = file, nil
		}
	}
	return saveData(dir, outputs)
}

// saveProgram saves a job's program and headers below dir. It returns the program's path from there, and its options.
func (j Job) saveProgram(dir string) (name, options string, err error) {
	content, extension := []byte(j.Source.Source), ".cl"
	if j.Binary != nil {
		content, extension = j.Binary, ".bin"
	}
	name = path.Join(ProgramsFolder, contentName(content)+extension)
	mark := []byte("This folder has the programs of the tests beside it, so clconform does not search it for tests.\n")
	headerOptions, err := j.Source.Headers.WriteIn(filepath.Join(dir, ProgramsFolder))
	err = errors.Join(err, save(dir, path.Join(ProgramsFolder, PartsMark), mark), save(dir, name, content))
	return name, strings.TrimSpace(j.Source.Options + " " + headerOptions), err
}

// Save saves the job's program and its test in dir. name is that of the test's file.
func (j Job) Save(dir, name string) (err error) {
	program, test := *j.Program, j.Test.Clone()
	var options, optionsFile string
	if program.Path, options, err = j.saveProgram(dir); err != nil {
		return err
	}
	if !piglit.FitsOnALine(options) {
		optionsFile = path.Join(ProgramsFolder, contentName([]byte(options))+".options")
		options, err = "", save(dir, optionsFile, []byte(options))
	}
	if err := errors.Join(err, saveData(dir, test.In), saveData(dir, test.Out)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), []byte(piglit.Text(program, options, optionsFile, test)), 0o666)
}
