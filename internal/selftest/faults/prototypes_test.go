//go:build clheaders

package faults

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// A parameter out of place would make a fault change something else than its name says, and still be caught.
func TestPrototypesAreThoseOfTheHeader(t *testing.T) {
	g := NewWithT(t)
	header, err := os.ReadFile("/usr/include/CL/cl.h")
	g.Expect(err).NotTo(HaveOccurred())
	file, err := parser.ParseFile(token.NewFileSet(), "prototypes.go", nil, 0)
	g.Expect(err).NotTo(HaveOccurred())

	checked := 0
	for node := range ast.Preorder(file) {
		prototype, ok := node.(*ast.TypeSpec)
		if !ok || strings.HasSuffix(prototype.Name.Name, "EXP") { // Khronos has no header for these
			continue
		}
		function := prototype.Name.Name
		g.Expect(fieldsOf(prototype)).To(Equal(parametersOf(string(header), function)), function)
		checked++
	}
	g.Expect(checked).To(BeNumerically(">", 0))
}

func fieldsOf(prototype *ast.TypeSpec) (names []string) {
	for _, field := range prototype.Type.(*ast.StructType).Fields.List {
		for _, name := range field.Names {
			names = append(names, strings.ToLower(name.Name))
		}
	}
	return names
}

var (
	callback = regexp.MustCompile(`\(CL_CALLBACK \*\s*(\w+)\)\([^)]*\)`)
	lastWord = regexp.MustCompile(`(\w+)\s*[,)]`)
)

func parametersOf(header, function string) (names []string) {
	_, rest, _ := strings.Cut(header, "\n"+function+"(")
	list, _, _ := strings.Cut(rest, "CL_API_SUFFIX")
	for _, match := range lastWord.FindAllStringSubmatch(callback.ReplaceAllString(list, "$1"), -1) {
		names = append(names, strings.ReplaceAll(match[1], "_", ""))
	}
	return names
}
