package harness

import (
	"fmt"
	"slices"
	"strings"
)

// Params is a set of combinations of parameters, each held in a value of type P. Make one with [Combine], [Cross] or
// [Each]. The zero value has one combination, the zero P.
//
// The quick profile is the short selection of cases that runs by default. Unless a Quick method says otherwise, it is a
// pairwise cover of the set: every value, and every pair of values that occurs together, is in some quick case. Adding
// a value may change which cases are chosen, so use [Params.QuickAlso] for cases that must stay quick.
type Params[P any] struct {
	fields func(*P) Fields
	derive []func(*P)     // the functions that set derived parameters
	where  []func(P) bool // the filters from Where

	// The functions given to QuickAmong and QuickAlso. Either may be nil.
	quickAmong, quickAlso func(P) bool
	quickSingles          bool // the quick profile needs each value, not each pair
}

// Field is one parameter and its values. Make one with [Vary] or [Expand].
type Field struct {
	key string
	// values gives each value as text, and a function that stores the value with an index.
	values func() (texts []string, store func(index int))
}

// Fields lists parameters in the order in which they appear in names.
type Fields []Field

// Combine is every combination of the fields' values. The last field varies fastest. The function must give fields that
// point into its argument.
func Combine[P any](fields func(p *P) Fields) Params[P] { return Params[P]{fields: fields} }

// Vary gives a field each of the values in turn.
//
// In the name of a case, a value is printed by fmt, in lower case, as "key=value". In the name of a subcase it is
// "key value". With an empty key, the value stands alone.
func Vary[V any](key string, field *V, values ...V) Field {
	return fixedField(key, values, func(value V) { *field = value })
}

// Expand is [Vary] for values that depend on other parameters. The function is called for each combination of the
// fields before this one, and may read them.
func Expand[V any](key string, field *V, values func() []V) Field {
	return Field{key, func() ([]string, func(int)) { return Vary(key, field, values()...).values() }}
}

func fixedField[V any](key string, values []V, store func(V)) Field {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = fmt.Sprint(value)
	}
	storeAt := func(index int) { store(values[index]) }
	return Field{key, func() ([]string, func(int)) { return texts, storeAt }}
}

// Each is the parameters of a test that has just one.
func Each[P any](key string, values ...P) Params[P] {
	return Combine(func(p *P) Fields { return Fields{Vary(key, p, values...)} })
}

// Axis is a parameter with its values, like a [Field], that is declared once and used by several tests.
type Axis[P any] struct{ field func(*P) Field }

// Over is [Vary] for an axis. The function gives the field of P that takes the values.
func Over[P, V any](key string, field func(*P) *V, values ...V) Axis[P] {
	return Axis[P]{func(p *P) Field {
		return fixedField(key, values, func(value V) { *field(p) = value })
	}}
}

// Cross is [Combine] for axes.
func Cross[P any](axes ...Axis[P]) Params[P] {
	return Combine(func(p *P) Fields {
		fields := make(Fields, len(axes))
		for i, axis := range axes {
			fields[i] = axis.field(p)
		}
		return fields
	})
}

// Derive sets further fields of each combination, which do not appear in its name. It runs before [Params.Where] and
// before the quick cases are chosen, wherever it stands in the chain.
func (s Params[P]) Derive(set func(*P)) Params[P] {
	s.derive = append(slices.Clip(s.derive), set)
	return s
}

// Where keeps the combinations that keep accepts.
func (s Params[P]) Where(keep func(P) bool) Params[P] {
	s.where = append(slices.Clip(s.where), keep)
	return s
}

// setting is the value of one field in a combination.
type setting struct{ key, text string }

// each calls visit for every combination. Fields that no parameter sets keep their values from start. The slice of
// settings is valid only during the call.
func (s Params[P]) each(start P, visit func(P, []setting)) {
	current := start
	var fields Fields
	if s.fields != nil {
		fields = s.fields(&current)
	}
	settings := make([]setting, len(fields))
	var derived P
	var walk func(depth int)
	walk = func(depth int) {
		if depth == len(fields) {
			derived = current
			for _, set := range s.derive {
				set(&derived)
			}
			if s.keeps(derived) {
				visit(derived, settings)
			}
			return
		}
		texts, store := fields[depth].values()
		for i, text := range texts {
			store(i)
			settings[depth] = setting{fields[depth].key, text}
			walk(depth + 1)
		}
	}
	walk(0)
}

func (s Params[P]) keeps(p P) bool {
	for _, keep := range s.where {
		if !keep(p) {
			return false
		}
	}
	return true
}

// caseName gives a name such as "images/read/2d/order=rgba".
func caseName(test string, settings []setting) string {
	name := append(make([]byte, 0, 256), test...)
	for _, s := range settings {
		name = append(name, '/')
		if s.key != "" {
			name = append(name, s.key...)
			name = append(name, '=')
		}
		name = append(name, strings.ToLower(s.text)...)
	}
	return string(name)
}

// subcaseName gives a name such as "large offset 4".
func subcaseName(settings []setting) string {
	var words []string
	for _, s := range settings {
		if s.key != "" {
			words = append(words, s.key)
		}
		words = append(words, s.text)
	}
	return strings.Join(words, " ")
}
