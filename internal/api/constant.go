package api

import "sync"

// Constant is a macro of the headers that stands for a number.
type Constant struct {
	Name   string
	Value  int64
	Type   Type
	Origin Origin
}

// constantGroup is how the generated table lists constants: those that share a type and an origin stand together.
type constantGroup struct {
	Type   Type
	Origin Origin
	Values []namedValue
}

type namedValue struct {
	Name  string
	Value int64
}

// Constants lists all constants, with those of the core API first. The caller must not change the list.
var Constants = sync.OnceValue(func() (all []Constant) {
	for _, group := range constantGroups {
		for _, v := range group.Values {
			all = append(all, Constant{Name: v.Name, Value: v.Value, Type: group.Type, Origin: group.Origin})
		}
	}
	return all
})

// ValueOf gives the value of a constant. It panics if there is none, so use it only with a literal.
func ValueOf(name string) int64 {
	for _, c := range Constants() {
		if c.Name == name {
			return c.Value
		}
	}
	panic("the table of the API has no constant " + name)
}

type typedValue struct {
	t     Type
	value int64
}

var constantsByValue = sync.OnceValue(func() map[typedValue][]Constant {
	byValue := map[typedValue][]Constant{}
	for _, c := range Constants() {
		key := typedValue{c.Type, c.Value}
		byValue[key] = append(byValue[key], c)
	}
	return byValue
})

// ConstantsOf lists the constants with this type and value, those of the core API first.
func ConstantsOf(t Type, value int64) []Constant { return constantsByValue()[typedValue{t, value}] }

// NameOf gives the name of the constant with this type and value, or "". A core name wins over an extension's.
func NameOf(t Type, value int64) string {
	if named := ConstantsOf(t, value); named != nil {
		return named[0].Name
	}
	return ""
}

// FirstEnumerant is the value from which Khronos gives each number one meaning, whatever its type.
const FirstEnumerant = 0x900

// EnumerantName gives the name of a value whose type is not known, such as a word in a list of properties, or "".
func EnumerantName(value int64) string {
	if value < FirstEnumerant {
		return ""
	}
	for _, c := range Constants() {
		if c.Value == value && !c.Type.IsBitfield() {
			return c.Name
		}
	}
	return ""
}
