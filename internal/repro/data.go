package repro

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"clconform/harness/cl"
)

// A reproducer is a C program that repeats a case's calls. This file writes short data into its source, in place of
// data files. The C helpers, such as allocate and fill_parts, are in repro.c.tmpl. skew is an offset within a page.

const (
	// The most bytes that are written in the program itself, and not in a file.
	shortList = 96   // for data that the reproducer keeps on its stack
	shortData = 2048 // copied to the same offset in a page as the original

	// shortRun is the fewest bytes that are worth writing as one word that repeats.
	shortRun = 32
)

// loadsData matches the expression with which a Recorder refers to any data.
var loadsData = regexp.MustCompile(`load\("(data\d+\.bin)", (\d+)\)`)

// inlineData moves what is short enough from the files into the program.
func (b *Bundle) inlineData(record string) error {
	for _, statements := range [][]string{b.Body, b.Statements} {
		for i := range statements {
			for _, match := range loadsData.FindAllStringSubmatch(statements[i], -1) {
				load, file, skew := match[0], match[1], match[2]
				data, err := os.ReadFile(filepath.Join(record, file))
				if err != nil {
					return err
				}
				if expression, ok := spellData(data, skew, max(b.WordSize, 4)); ok {
					statements[i] = strings.Replace(statements[i], load, expression, 1)
					b.Files = slices.DeleteFunc(b.Files, func(name string) bool { return name == file })
				}
			}
		}
	}
	return nil
}

// spellData gives a C expression for memory that holds the data, unless that would be long.
func spellData(data []byte, skew string, wordSize int) (expression string, ok bool) {
	memory := fmt.Sprintf("allocate(%d, %s)", len(data), skew)
	parts, ok := partsOf(data, wordSize)
	switch {
	case len(data) <= shortList:
		return wordList(data, wordSize), true
	case !ok:
		return "", false
	case len(parts) == 1 && len(parts[0].pattern) == len(data):
		return fmt.Sprintf("memcpy(%s, %s, %d)", memory, wordList(data, wordSize), len(data)), true
	}
	list := make([]string, len(parts))
	for i, p := range parts {
		list[i] = fmt.Sprintf("\n\t\tFROM(%d, %s)", p.offset, wordList(p.pattern, wordSize))
	}
	return fmt.Sprintf("fill_parts(%s, %d, PARTS(%s))", memory, len(data), strings.Join(list, ",")), true
}

// part is memory that repeats a pattern, up to the next part.
type part struct {
	offset  int
	pattern []byte
}

// partsOf splits data into runs of one word and what lies between them. It gives up if the patterns are not short.
func partsOf(data []byte, wordSize int) (parts []part, ok bool) {
	spelled, inRun := 0, true
	for at := 0; at < len(data); {
		word := data[at:min(at+wordSize, len(data))]
		length := runLength(data[at:], len(word))
		switch {
		case length >= shortRun:
			parts, inRun = append(parts, part{at, word}), true
			at += length
		case inRun:
			parts, inRun = append(parts, part{at, word}), false
			at += len(word)
		default:
			at += len(word)
			last := &parts[len(parts)-1]
			last.pattern = data[last.offset:at]
		}
		if spelled += len(word); spelled > shortData {
			return nil, false
		}
	}
	return parts, true
}

// runLength counts the leading bytes that repeat the first word: whole words, or all up to the end.
func runLength(data []byte, wordSize int) (length int) {
	for word := range slices.Chunk(data, wordSize) {
		if !bytes.HasPrefix(data, word) {
			break
		}
		length += len(word)
	}
	return length
}

// words splits b into numbers of size bytes, and formats each with name.
func words(b []byte, size int, name func(uint64) string) (list []string) {
	for word := range slices.Chunk(b, size) {
		list = append(list, name(cl.Uint(word)))
	}
	return list
}

// wordList is an array of 64-bit words if that is the wordSize or if they look like sizes, and else of 32-bit ones.
func wordList(b []byte, wordSize int) string {
	const bytesPerLine = 32
	size := 4
	isLarge := func(word uint64) bool { return word > 1<<20 }
	if len(b)%8 == 0 && (wordSize == 8 || !slices.ContainsFunc(cl.View[uint64](b), isLarge)) {
		size = 8
	}
	var lines []string
	for line := range slices.Chunk(words(b, size, number), bytesPerLine/size) {
		lines = append(lines, strings.Join(line, ", "))
	}
	return fmt.Sprintf("WORDS%d(%s)", 8*size, strings.Join(lines, ",\n\t\t"))
}
