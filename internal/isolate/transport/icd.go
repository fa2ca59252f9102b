package transport

import (
	"bytes"
	"fmt"

	"clconform/internal/text/lines"
)

// readICD gives the library that an .icd file names, and the file's bytes.
func readICD(file string) (library string, raw []byte, err error) {
	raw, err = lines.ReadRegular(file, 1<<20)
	if err != nil {
		return "", nil, err
	}
	entries, err := lines.Read(file, bytes.NewReader(raw))
	if err != nil {
		return "", nil, err
	}
	if len(entries) == 0 {
		return "", nil, fmt.Errorf("%s names no library", file)
	}
	return entries[0].Text, raw, nil
}
