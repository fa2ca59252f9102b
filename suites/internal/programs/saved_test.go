package programs

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"clconform/ckw"
	"clconform/internal/launch"
	"clconform/reference/numeric"
	"clconform/reference/tile"
)

// The fixtures hold one program, which has a style in format3.json. The first release wrote format1.json.
func fixture(t *testing.T, format int) string {
	data, err := os.ReadFile(fmt.Sprintf("testdata/format%d.json", format))
	NewWithT(t).Expect(err).To(Succeed())
	return string(data)
}

func mustDecode(t *testing.T, text string) kernel {
	t.Helper()
	p, err := Kernels{}.Decode([]byte(text))
	NewWithT(t).Expect(err).To(Succeed())
	return p.(kernel)
}

func mustSave(t *testing.T, k kernel) string {
	t.Helper()
	data, err := k.Save()
	NewWithT(t).Expect(err).To(Succeed())
	return string(data)
}

func TestAllFormatsHoldTheSameProgram(t *testing.T) {
	g := NewWithT(t)
	first, second := mustDecode(t, fixture(t, 1)), mustDecode(t, fixture(t, 2))
	g.Expect(second.job).To(Equal(first.job))
	g.Expect(second.generator).To(Equal(1))
	g.Expect(mustSave(t, second)).To(Equal(strings.Replace(fixture(t, 2), `"Format":2`, `"Format":3`, 1)))

	third := mustDecode(t, fixture(t, 3))
	second.job.Style = ckw.Style{Spellings: []ckw.Spelling{ckw.HexLiteral, ckw.Underscores, ckw.Digraphs}, Seed: 7}
	g.Expect(third.job).To(Equal(second.job))
	g.Expect(mustSave(t, third)).To(Equal(fixture(t, 3)))

	k, err := ckw.Emit(first.job.Program)
	g.Expect(err).To(Succeed())
	g.Expect(k.Source).To(ContainSubstring("t6_v = (int2)(0, -1) && (int2)(t4_v);"))
}

func TestThePublicTypesKeepTheirJSON(t *testing.T) {
	g := NewWithT(t)
	var file struct{ Program json.RawMessage }
	var p tile.Program
	g.Expect(json.Unmarshal([]byte(fixture(t, 1)), &file)).To(Succeed())
	g.Expect(json.Unmarshal(file.Program, &p)).To(Succeed())
	g.Expect(json.Marshal(p)).To(MatchJSON(file.Program))
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	for format := 1; format <= newestFormat; format++ {
		text := fixture(t, format)
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		otherCase := strings.NewReplacer(`"Op"`, `"OP"`, `"and"`, `"AND"`, `"int32"`, `"Int32"`, `"Format"`, `"format"`,
			`"digraphs"`, `"Digraphs"`)
		for _, variant := range []string{
			"\ufeff" + text,
			"\r\n" + strings.ReplaceAll(text, ",", ",\r\n\r\n"),
			utf16,
			otherCase.Replace(text),
		} {
			NewWithT(t).Expect(mustDecode(t, variant)).To(Equal(mustDecode(t, text)))
		}
	}
}

// everyName uses each enumeration. It is not a valid program.
func everyName() kernel {
	return kernel{job: launch.Job{Style: ckw.Style{Spellings: []ckw.Spelling{ckw.Typedef}}, Program: &tile.Program{
		Tiles: []tile.Tile{
			{Kind: tile.Parameter, Type: tile.Int32, Tensor: 1, Component: tile.Dim1xDim2},
			{Kind: tile.Pointer, Space: tile.GenericSpace, Form: tile.Form{Type: tile.Uint64, Width: 1, Atomic: true}},
		},
		Functions: []tile.Function{
			{Inlining: tile.NoInline, Body: []tile.Stmt{{Op: tile.Read, Path: []int{tile.Indexed, 2}}}},
		},
		Aggregates: []tile.Aggregate{
			{Members: []tile.Form{tile.Vector(tile.Double, 2).Array(3)}, Union: true, Aligned: 32},
		},
		Offset:  [3]int{1, 2, 3},
		Tensors: []tile.Argument{{Type: tile.Half, Image: true}},
		Body: []tile.Stmt{{Op: tile.For, Compare: tile.LessEqual, Step: tile.Sub, Text: "text", Else: []tile.Stmt{{
			Op:         tile.Cast,
			Conversion: tile.Conversion{Saturate: true, Rounded: true, Mode: numeric.TowardNegative},
			Sampler: tile.Sampler{
				Layout: tile.Dim0Dim1xDim21, X: tile.OverlappingMin, Leftover: 3, Y: tile.SkipLessThanZero,
			},
		}}}},
	}}}
}

func TestAnUnknownNameIsRefusedByName(t *testing.T) {
	g, text := NewWithT(t), mustSave(t, everyName())
	g.Expect(decode([]byte(text))).To(Equal(everyName()))
	for _, c := range []struct{ name, what string }{
		{"parameter", "kind of tile"},
		{"int32", "type"},
		{"half", "type"},
		{"uint64", "type"},
		{"double", "type"},
		{"generic", "address space"},
		{"noinline", "inlining"},
		{"read", "operation"},
		{"dim1xdim2", "component"},
		{"for", "operation"},
		{"less_equal", "operation"},
		{"sub", "operation"},
		{"cast", "operation"},
		{"rtn", "rounding mode"},
		{"typedef", "spelling"},
		{"dim0_dim1xdim2_1", "layout"},
		{"overlapping_min", "border mode in x"},
		{"skip_less_than_zero", "border mode in y"},
	} {
		edited := strings.Replace(text, `"`+c.name+`"`, `"novel"`, 1)
		g.Expect(decode([]byte(edited))).Error().To(MatchError(`this release knows no ` + c.what + ` named "novel"`))
	}
}

func TestDecodeRefusesOtherData(t *testing.T) {
	for data, want := range map[string]string{
		``:                         "unexpected end",
		`{}`:                       "no program",
		`{"Format":2}`:             "no program",
		`{"Format":5,"Program":7}`: "upgrade clconform",
		`{"Format":1,"Program":{"Name":"p","Body":[{"Op":12}]}}`:    "add(): it takes 2 operands",
		`{"Format":1,"Program":{"Name":"p","Body":[{"Op":255}]}}`:   "unknown operation",
		`{"Format":2,"Program":{"Name":"p","Body":[{"Op":12}]}}`:    "cannot unmarshal number",
		`{"Format":2,"Program":{"Name":"p","Body":[{"Op":"add"}]}}`: "add(): it takes 2 operands",
		`{"Format":2,"Program":{"Name":"p","Body":[{}]}}`:           `no operation named ""`,
	} {
		NewWithT(t).Expect(Kernels{}.Decode([]byte(data))).Error().To(MatchError(ContainSubstring(want)), data)
	}
}

// A field that package tile gains must be saved too, and by name if it is an enumeration.
func TestTheSavedFormFollowsTheProgram(t *testing.T) {
	var compare func(path string, public, saved reflect.Type)
	seen := map[reflect.Type]bool{}
	compare = func(path string, public, saved reflect.Type) {
		switch {
		case public.Kind() == reflect.Slice:
			compare(path, public.Elem(), saved.Elem())
		case public.Kind() == reflect.Struct && !seen[public]:
			seen[public] = true
			for field := range public.Fields() {
				twin, ok := saved.FieldByName(field.Name)
				if ok {
					compare(path+"."+field.Name, field.Type, twin.Type)
				} else if field.Tag.Get("json") != "-" {
					t.Errorf("%s.%s is not saved", path, field.Name)
				}
			}
		case public.Kind() != reflect.Struct && public.PkgPath() != "" && saved.Kind() != reflect.String:
			t.Errorf("%s is saved by number", path)
		}
	}
	compare("Program", reflect.TypeFor[tile.Program](), reflect.TypeFor[namedProgram]())
}

// validValues counts the values of an enumeration that a valid program may hold in the place that set writes.
func validValues[E ~uint8](set func(*tile.Program, E)) (count int) {
	for n := range math.MaxUint8 + 1 {
		w := ckw.New("p")
		data, v := w.Buffer("data", tile.Int32), w.Tile("v", tile.Int32, 1, 1)
		w.Cast(v, data.Component(tile.Dim0), tile.Conversion{})
		w.Store(data, v, tile.Sampler{}, ckw.At{})
		p, _ := w.Program()
		set(p, E(n))
		if p.Validate() == nil {
			count++
		}
	}
	return count
}

func TestEveryValidValueHasAName(t *testing.T) {
	g := NewWithT(t)
	g.Expect(kindNames.names).To(HaveLen(validValues(func(p *tile.Program, k tile.Kind) {
		p.Tensors = append(p.Tensors, tile.Argument{Name: "other", Type: tile.Int32})
		t := tile.Tile{Name: "t", Kind: k, Type: tile.Int32, Height: 1, Width: 1, Bits: []uint64{0}}
		if k >= tile.Object {
			t = tile.Tile{Name: "t", Kind: k, Form: tile.Vector(tile.Int32, 1), Height: 1, Width: 1, Tensor: 1}
		}
		p.Tiles = append(p.Tiles, t)
	})))
	g.Expect(spaceNames.names).To(HaveLen(validValues(func(p *tile.Program, s tile.Space) {
		p.Tiles = append(p.Tiles, tile.Tile{
			Name: "t", Kind: tile.Pointer, Space: s, Form: tile.Vector(tile.Int32, 1), Height: 1, Width: 1,
		})
	})))
	g.Expect(inliningNames.names).To(HaveLen(validValues(func(p *tile.Program, i tile.Inlining) {
		p.Functions = []tile.Function{{Inlining: i}}
	})))
	g.Expect(componentNames.names).To(HaveLen(validValues(func(p *tile.Program, c tile.Component) {
		p.Tiles[p.Body[0].Args[0].Tile].Component = c
	})))
	g.Expect(roundingNames.names).To(HaveLen(validValues(func(p *tile.Program, r numeric.Rounding) {
		p.Body[0].Conversion.Mode = r
	})))
	g.Expect(layoutNames.names).To(HaveLen(validValues(func(p *tile.Program, l tile.Layout) {
		p.Body[1].Sampler.Layout = l
	})))
	g.Expect(borderXNames.names).To(HaveLen(validValues(func(p *tile.Program, x tile.BorderX) {
		p.Body[1].Sampler.X = x
	})))
	g.Expect(borderYNames.names).To(HaveLen(validValues(func(p *tile.Program, y tile.BorderY) {
		p.Body[1].Sampler.Y = y
	})))
}

func TestRandomProgramsSurviveSavingWithinTheLimits(t *testing.T) {
	for seed := range uint64(100) {
		job, _ := draw(t, fullDevice, seed, 4*usualSize)
		k := kernel{job: job, generator: 1}
		if !reflect.DeepEqual(mustDecode(t, mustSave(t, k)), k) {
			t.Errorf("seed %d comes back changed", seed)
		}
	}
}

func TestTheRegressionsAreValidAndOfTheNewestFormat(t *testing.T) {
	g := NewWithT(t)
	files, _ := filepath.Glob("../../kernelwriter/regressions/*.json")
	g.Expect(files).NotTo(BeEmpty())
	for _, file := range files {
		data, err := os.ReadFile(file)
		g.Expect(err).To(Succeed())
		g.Expect(mustSave(t, mustDecode(t, string(data)))).To(MatchJSON(data), file)
	}
}
