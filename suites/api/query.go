package hostapi

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/api/constants"
	"clconform/suites/internal/hostcheck"
)

// This file has the checks that every query of every object gets. The tables are in the files queries_*.go.

// answerType is the C type of an answer.
type answerType struct {
	size    int  // of the value, or of one element if it is an array
	isArray bool // a string is an array too
	isText  bool
	// hasPadding is set if a driver may leave some bytes unwritten, such as those behind a name.
	hasPadding bool
}

var (
	uintType     = answerType{size: 4}
	ulongType    = answerType{size: 8} // also size_t, a bit-field, a pointer and an object
	textType     = answerType{size: 1, isArray: true, isText: true}
	wordsType    = answerType{size: 8, isArray: true}
	uintsType    = answerType{size: 4, isArray: true}
	bytesType    = answerType{size: 1, isArray: true}
	versionsType = answerType{size: api.StructNamed("cl_name_version").Size, isArray: true, hasPadding: true}
)

// A query is a row of a table of queries.
type query struct {
	param cl.Param
	typ   answerType
	// always is what every object must answer. The answers that depend on the object's state are given to an asker.
	always []answer
	// needs is what the device must claim, besides a version or an extension that defines the query.
	needs []harness.Need
}

func q(param cl.Param, typ answerType, always ...answer) query { return query{param, typ, always, nil} }

// each gives a row for each of several queries that have the same type.
func each(typ answerType, params ...cl.Param) (rows []query) {
	for _, p := range params {
		rows = append(rows, q(p, typ))
	}
	return rows
}

// booleans gives a row for each query whose answer is a cl_bool.
func booleans(params ...cl.Param) (rows []query) {
	for _, p := range params {
		rows = append(rows, q(p, uintType, between(constants.False, constants.True)))
	}
	return rows
}

// A queryTable lists the queries of one clGet*Info function.
type queryTable struct {
	function cl.Func
	rule     harness.Rule
	rows     []query
}

// names lists the constants that stand for a query: its core name, if it has one, and then its names in extensions.
func (table queryTable) names(p cl.Param) []api.Constant {
	prototype := prototypeOf(table.function)
	typ := prototype.Parameters[prototype.Index("param_name")].Type
	if typ == "cl_mem_info_intel" { // the headers list its constants under another name
		typ = "cl_mem_alloc_info_intel"
	}
	return api.ConstantsOf(typ, int64(p))
}

// defined needs a version or an extension that defines a query.
func (table queryTable) defined(p cl.Param) harness.Need {
	var features, extensions []string
	since := cl.Version(math.MaxInt)
	for _, c := range table.names(p) {
		if c.Origin.Extension == "" {
			since = min(since, cl.Version(c.Origin.Since))
			features = append(features, "OpenCL "+since.String())
		} else {
			features, extensions = append(features, c.Origin.Extension), append(extensions, c.Origin.Extension)
		}
	}
	return harness.Need{
		Feature: strings.Join(slices.Compact(features), " or "),
		Met:     func(d *cl.Device) bool { return d.Version >= since || slices.ContainsFunc(extensions, d.Has) },
		Covers:  slices.DeleteFunc(slices.Clone(extensions), addsMoreThanQueries),
	}
}

// A state is one way to make an object, and the steps of its life. Its run asks for the object's queries at each step.
type state struct {
	name  string
	needs []harness.Need
	run   func(s fixture, ask asker)
}

func (st state) String() string { return st.name }

// An asker makes all the queries of an object, each in a subcase whose name starts with the label. The object is the
// first argument of the function, and more gives any further arguments.
type asker func(label string, object cl.Arg, want answers, more ...args)

// stateTest has a case for each state of a kind of object. The first table gives the rule that the cases cite.
func stateTest(kind string, tables []queryTable, states ...state) harness.Declaration {
	return harness.Test[state]{
		Name:    "api/query/" + kind,
		Rule:    tables[0].rule,
		Params:  harness.Each("", states...),
		Needs:   func(st state) []harness.Need { return st.needs },
		Program: func(st state) string { return "api/query/" + kind + "/" + st.name },
		Run: func(t *harness.T, st state) {
			s := newFixture(t)
			st.run(s, func(label string, object cl.Arg, want answers, more ...args) {
				for _, table := range tables {
					table.askAll(s, label, object, want, more)
				}
			})
		},
	}
}

func (table queryTable) askAll(s fixture, label string, object cl.Arg, want answers, more []args) {
	given := args{prototypeOf(table.function).Parameters[0].Name: object}
	for _, extra := range more {
		given = given.and(extra)
	}
	for _, row := range table.rows {
		expected := slices.Concat(row.always, []answer{want[row.param]})
		if table.defined(row.param).Met(s.Device) && !want[row.param].unspecified {
			name := strings.TrimSpace(label + " " + table.names(row.param)[0].Name)
			s.t.Sub(name, func() { table.check(s, row, given, expected) })
		}
	}
}

// namedQuery is a query as the last segment of a case's name.
type namedQuery struct {
	query
	name string
}

func (n namedQuery) String() string { return n.name }

// queryTest has a case for each query of the platform or the device under test. own gives further answers.
func queryTest(kind string, table queryTable, own func(fixture) answers) harness.Declaration {
	return harness.Test[namedQuery]{
		Name: "api/query/" + kind,
		Rule: table.rule,
		Params: harness.Combine(func(n *namedQuery) harness.Fields {
			var rows []namedQuery
			for _, row := range table.rows {
				name := strings.ToLower(table.names(row.param)[0].Name)
				rows = append(rows, namedQuery{row, strings.TrimPrefix(strings.TrimPrefix(name, "cl_"), kind+"_")})
			}
			return harness.Fields{harness.Vary("", n, rows...)}
		}),
		Needs: func(n namedQuery) []harness.Need { return append(needs(table.defined(n.param)), n.needs...) },
		Run: func(t *harness.T, n namedQuery) {
			s := newFixture(t)
			table.check(s, n.query, nil, slices.Concat(n.always, []answer{own(s)[n.param]}))
		},
	}
}

// The memory for an answer is filled with a different byte each time, so that an unwritten answer shows.
const (
	firstFiller, secondFiller = 0xa5, 0x3c
	largestAnswer             = 64 << 20
	spareBytes                = 1024 // by which the long memory exceeds the answer
)

// ask makes one call, with memory of the given size for the answer. A negative size stands for NULL.
func (table queryTable) ask(s fixture, given args, size int, filler byte) (value, sizeRet []byte, err error) {
	sizeRet = bytes.Repeat([]byte{filler}, 8)
	given = given.and(args{"param_value_size_ret": cl.Data(sizeRet)})
	if size >= 0 {
		value = bytes.Repeat([]byte{filler}, max(size, 1)) // the pointer must not be NULL for a size of 0
		given = given.and(args{"param_value_size": cl.Int(size), "param_value": cl.Data(value)})
		value = value[:size]
	}
	_, err = s.try(table.function, given)
	return value, sizeRet, err
}

// check makes a query with memory that is absent, of the exact size, long and short.
func (table queryTable) check(s fixture, row query, object args, expected []answer) {
	t, name := s.t, table.names(row.param)[0].Name
	given := object.and(args{"param_name": cl.Int(row.param)})
	if refusal := expected[len(expected)-1].refusal; refusal != nil {
		_, _, err := table.ask(s, given, bufferSize, firstFiller)
		t.Code("a query that is not valid for the object does not return the specified error code", name, err,
			refusal...)
		return
	}
	_, sizeRet, err := table.ask(s, given, -1, firstFiller)
	if !t.Code(name+" is refused", "", err, cl.Success) || !row.typ.checkSize(t, name, sizeRet) {
		return
	}
	size := int(cl.Uint(sizeRet))
	var exact []byte
	var exactErr error
	if size > 0 {
		exact, _, exactErr = table.ask(s, given, size, secondFiller)
	}
	// The answer is judged in the long memory, so that a reproducer still works if a fix makes the answer longer.
	long, longSize, err := table.ask(s, given, size+spareBytes, firstFiller)
	if !t.Code("a query refuses memory that is longer than the answer", name, err, cl.Success) {
		return
	}
	hostcheck.Same(t, "the size of an answer depends on the memory for it", longSize, sizeRet)
	harness.Do(exactErr)
	if row.typ.isText && !checkTerminated(t, name+" has no terminator", long, sizeRet) {
		return
	}
	for _, want := range expected {
		want.judge(s, name, long[:size])
	}
	if !row.typ.hasPadding && !slices.ContainsFunc(expected, func(a answer) bool { return a.varies }) {
		hostcheck.Same(t, name+" is left unwritten, or changes between two calls", row.typ.written(exact),
			row.typ.written(long[:size]))
	} else {
		for _, want := range expected { // the two answers cannot be compared
			want.judge(s, name, exact)
		}
	}
	if size > 0 {
		_, _, err = table.ask(s, given, size-1, firstFiller)
		t.Code("a query does not refuse memory that is too short", name, err, cl.InvalidValue)
	}
}

func (typ answerType) checkSize(t *harness.T, name string, sizeRet []byte) bool {
	cause, size := name+" has the wrong size", cl.Uint(sizeRet)
	if !typ.isArray {
		return checkRange(t, cause, sizeRet, uint64(typ.size), uint64(typ.size))
	}
	least := uint64(0)
	if typ.isText {
		least = 1 // for the terminator
	}
	whole := size / uint64(typ.size) * uint64(typ.size)
	return checkRange(t, cause, sizeRet, least, largestAnswer) && checkRange(t, cause, sizeRet, whole, whole)
}

// written gives the bytes of an answer that the driver must write.
func (typ answerType) written(value []byte) []byte {
	if end := bytes.IndexByte(value, 0); typ.isText && end >= 0 {
		return value[:end+1]
	}
	return value
}
