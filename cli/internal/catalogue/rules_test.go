package catalogue

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/internal/claims"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/repro/rules"
	"clconform/internal/text/pattern"
)

// citingFunctions are the functions that cite a section, and their documents.
var citingFunctions = map[string]string{
	"API": "OpenCL API", "OpenCLC": "OpenCL C", "header": "cl_exp_tensor.h 0.2.1", "draft": "cl_exp_tensor draft 0.2.0",
}

// computedSections lists the sections in the source that are no literals. Each is a citer's own argument, an
// agreement's, or the rule of a case too, so none hides from the test.
var computedSections = []string{
	"section", "a.Section", "b.name", "string(c.Section)", "string(functions[i].Section)",
}

// citation gives the document and section of a call of a citer, or of a harness.Rule with both its fields.
func citation(node ast.Node) (document string, section ast.Expr) {
	switch node := node.(type) {
	case *ast.CallExpr:
		if len(node.Args) == 1 {
			return citingFunctions[strings.TrimPrefix(types.ExprString(node.Fun), "harness.")], node.Args[0]
		}
	case *ast.CompositeLit:
		if node.Type != nil && types.ExprString(node.Type) == "harness.Rule" && len(node.Elts) == 2 {
			document, _ = strconv.Unquote(types.ExprString(node.Elts[0].(*ast.KeyValueExpr).Value))
			return document, node.Elts[1].(*ast.KeyValueExpr).Value
		}
	}
	return "", nil
}

// citedInSource finds the rules of checks too, which show only when they fail.
func citedInSource(g *WithT) (cited []harness.Rule) {
	visit := func(node ast.Node) {
		document, expression := citation(node)
		if document == "" {
			return
		}
		if literal, err := types.Eval(token.NewFileSet(), nil, token.NoPos, types.ExprString(expression)); err == nil {
			cited = append(cited, harness.Rule{Document: document, Section: constant.StringVal(literal.Value)})
		} else {
			g.Expect(types.ExprString(expression)).To(BeElementOf(computedSections), "cite a section by a literal")
		}
	}
	read := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			visit(node)
		}
		return nil
	}
	for _, folder := range []string{"harness", "suites", "internal"} {
		g.Expect(filepath.WalkDir(filepath.Join(testdriver.Root(), folder), read)).To(Succeed())
	}
	return cited
}

func TestTheTableOfRulesHasJustWhatIsCited(t *testing.T) {
	g, cases := NewWithT(t), Served().Cases()
	cited := map[harness.Rule]bool{}
	for _, rule := range citedInSource(g) {
		cited[rule] = true
	}
	for _, c := range cases {
		cited[c.Rule] = true
	}
	for _, subject := range []claims.Subject{claims.General, claims.Images, claims.Groups} {
		for _, agreement := range claims.Agreements(subject) {
			cited[harness.API(agreement.Section)] = true
		}
	}
	rows := rules.Sections()
	uncited := maps.Clone(rows)
	for rule := range cited {
		for _, part := range rules.Split(rule) {
			delete(uncited, part)
			if rows[part].Says == "" && part.Document != "the user" {
				t.Errorf("rules.yaml has no row for %v", part)
			}
		}
	}
	for _, row := range rows {
		g.Expect(row.Link).To(MatchRegexp(`^https://[\w./-]+(#[\w.:-]+)?$`))
	}
	for rule := range uncited {
		t.Errorf("nothing cites %v", rule)
	}
	for _, table := range []rules.ByCase{rules.Demands(), rules.Subjects()} {
		for key := range table {
			p := pattern.Parse(key)
			if !slices.ContainsFunc(cases, func(c harness.Case) bool { return p.Matches(c.Name) }) {
				t.Errorf("%s in rules.yaml matches no case", key)
			}
		}
	}
}
