// Package rules explains, for bug reports, each section of a specification that a case cites: what it requires in plain
// words, and a link to it. The table is rules.yaml.
package rules

import (
	_ "embed"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"clconform/harness"
	"clconform/internal/text/pattern"
)

//go:embed rules.yaml
var text string

type table struct {
	Documents map[string]struct {
		URL      string
		Sections map[string]struct{ Anchor, Says string }
	}
	Tests, Subjects map[string]map[string]string
}

var load = sync.OnceValue(func() (t table) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&t); err != nil {
		panic(err)
	}
	return t
})

// Section is a row of the table.
type Section struct {
	harness.Rule
	Link string
	Says string
}

// Sections gives all the rows.
func Sections() map[harness.Rule]Section {
	all := map[harness.Rule]Section{}
	for name, document := range load().Documents {
		for section, row := range document.Sections {
			rule, link := harness.Rule{Document: name, Section: section}, document.URL
			if row.Anchor != "" {
				link += "#" + row.Anchor
			}
			all[rule] = Section{rule, link, row.Says}
		}
	}
	return all
}

// Split turns a rule that cites several sections into one rule for each section.
func Split(rule harness.Rule) (parts []harness.Rule) {
	for section := range strings.SplitSeq(rule.Section, "; ") {
		parts = append(parts, harness.Rule{Document: rule.Document, Section: section})
	}
	return parts
}

// Explain gives the sections that a rule cites, as far as they have rows. A rule from a vendor's own suite may have
// none.
func Explain(rule harness.Rule) (sections []Section) {
	all := Sections()
	for _, part := range Split(rule) {
		if section, ok := all[part]; ok {
			sections = append(sections, section)
		}
	}
	return sections
}

// ByCase maps a pattern of case names to the text for those cases.
type ByCase map[string]string

// For gives the text of the longest pattern that matches the name, or "".
func (b ByCase) For(name string) string {
	best := ""
	for key := range b {
		isBetter := len(key) > len(best) || len(key) == len(best) && key < best
		if isBetter && pattern.Parse(key).Matches(name) {
			best = key
		}
	}
	return b[best]
}

// Demands holds a sentence on what a test requires of the driver. A test has one if it cites a section that makes many
// requirements.
func Demands() ByCase { return flatten(load().Tests) }

// Subjects holds a phrase on what each case exercises, for the title of a bug report. A phrase may have placeholders,
// such as $type for the case's parameter "type". The head of rules.yaml lists them.
func Subjects() ByCase { return flatten(load().Subjects) }

func flatten(groups map[string]map[string]string) ByCase {
	all := ByCase{}
	for prefix, rows := range groups {
		for names, text := range rows {
			for name := range strings.FieldsSeq(names) {
				all[prefix+"/"+name] = text
			}
		}
	}
	return all
}
