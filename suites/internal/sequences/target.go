package sequences

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/reference/memory"
	"clconform/reports"
)

// Target is the [fuzz.Target] for random command sequences.
type Target struct{}

// Name implements [fuzz.Target].
func (Target) Name() string { return "commands" }

// Case implements [fuzz.Target].
func (Target) Case() (string, harness.Rule) { return "commands/fuzz", orderRule }

// NewestGenerator implements [fuzz.Target].
func (Target) NewestGenerator() int { return len(generators) }

// Reruns implements [fuzz.Target]. A driver's threads race, so its faults are intermittent.
func (Target) Reruns() int { return 40 }

// Features implements [fuzz.Target].
func (Target) Features() []string { return features }

func survey(t *harness.T) devices {
	d := devices{Own: Survey(t, false)}
	if harness.Peer().Met(t.Device()) {
		d.Pair = new(Survey(t, true))
	}
	return d
}

// Survey implements [fuzz.Target].
func (Target) Survey(t *harness.T) []byte { return harness.Must(json.Marshal(survey(t))) }

// Generate implements [fuzz.Target].
func (Target) Generate(survey []byte, b fuzz.Batch) (fuzz.Program, error) {
	var d devices
	if err := json.Unmarshal(survey, &d); err != nil {
		return nil, err
	}
	model, err := generate(d, b.Generator, b.First, usualLength, b.Without...)
	if err != nil {
		return nil, err
	}
	return fuzzProgram{model.Sequence}, nil
}

// CheckSeeds checks each sequence as a subcase.
func (Target) CheckSeeds(t *harness.T, b fuzz.Batch) fuzz.Coverage {
	d, skipped := survey(t), 0
	t.BuildingAs(b.Mode, func() {
		for i := 0; i < b.Count && !(b.UntilFault && t.Failed()); i++ {
			seed, executed := b.First+uint64(i), false
			t.Sub(fuzz.Subcase(seed), func() {
				model := harness.Must(generate(d, b.Generator, seed, usualLength, b.Without...))
				execute(t, d.claimsFor(model.Sequence), model, nil)
				executed = true
			})
			if !executed {
				skipped++
			}
		}
	})
	return fuzz.Coverage{Skipped: skipped}
}

// CheckSaved implements [fuzz.Target]. It skips a sequence that needs something that the device lacks.
func (Target) CheckSaved(t *harness.T, saved []byte, mode harness.BuildMode) {
	s := harness.Must(decode(saved))
	t.BuildingAs(mode, func() { Check(t, Survey(t, usesPeer(s)), s) })
	t.Right(1) // every call succeeded, which is all that a sequence without reads can show
}

// Symptom returns the kind of a failure, which must stay the same while a sequence is shrunk. It treats a wrong mapping
// and a wrong read as the same, because shrinking turns one into the other.
func (Target) Symptom(failure reports.Result) string {
	if failure.Cause == wrongRead || failure.Cause == wrongMapping {
		return "wrong data"
	}
	return fuzz.Symptom(failure)
}

// savedFormat is the version of the format of a saved sequence. Version 2 has only added fields and names.
const savedFormat = 2

// saved is a sequence in a file.
type saved struct {
	SequenceFormat int
	memory.Sequence
}

// Owns implements [fuzz.Target].
func (Target) Owns(data []byte) bool {
	var head struct{ SequenceFormat json.RawMessage }
	return decoderOf(data).Decode(&head) == nil && head.SequenceFormat != nil
}

// decoderOf returns a JSON decoder for data, which may start with a byte order mark.
func decoderOf(data []byte) *json.Decoder {
	return json.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
}

// lowerNames lets a file spell the names of kinds, operations and the like in any letter case.
func lowerNames(s memory.Sequence) {
	for i := range s.Objects {
		o := &s.Objects[i]
		o.Kind, o.Format, o.Source = lower(o.Kind), lower(o.Format), lower(o.Source)
		o.Placement, o.Maker = lower(o.Placement), lower(o.Maker)
	}
	for i := range s.Steps {
		step := &s.Steps[i]
		step.Op, step.Placement = lower(step.Op), lower(step.Placement)
		step.Reuse, step.Children = lower(step.Reuse), lower(step.Children)
		call := &step.Call
		call.Op, call.Source = lower(call.Op), lower(call.Source)
		call.Name, call.Query = lower(call.Name), lower(call.Query)
	}
}

func lower[Name ~string](name Name) Name { return Name(strings.ToLower(string(name))) }

// Decode implements [fuzz.Target]. It also checks that the sequence is within the limits and has a defined result.
func (Target) Decode(data []byte) (fuzz.Program, error) {
	s, err := decode(data)
	if err != nil {
		return nil, err
	}
	model, err := memory.Run(s)
	if err != nil {
		return nil, err
	}
	return fuzzProgram{s}, model.Conclude()
}

func decode(data []byte) (memory.Sequence, error) {
	const maxValues = 1 << 16
	if bytes.Count(data, []byte(",")) > maxValues {
		return memory.Sequence{}, fmt.Errorf("it exceeds the limit of %d values", maxValues)
	}
	var file saved
	decoder := decoderOf(data)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&file)
	if err == nil && decoder.More() {
		err = errors.New("more text follows the sequence")
	}
	if file.SequenceFormat > savedFormat || err == nil && file.SequenceFormat < 1 {
		err = fmt.Errorf("its format is %d, and this release reads formats 1 to %d", file.SequenceFormat, savedFormat)
	}
	lowerNames(file.Sequence)
	return file.Sequence, err
}

// fuzzProgram is a [fuzz.Program].
type fuzzProgram struct{ memory.Sequence }

func (p fuzzProgram) Shrink(fails, isKnown func(fuzz.Program) bool) fuzz.Program {
	ofSequence := func(holds func(fuzz.Program) bool) func(memory.Sequence) bool {
		return func(s memory.Sequence) bool { return holds(fuzzProgram{s}) }
	}
	return fuzzProgram{shrink(p.Sequence, ofSequence(fails), ofSequence(isKnown))}
}

func (p fuzzProgram) Shape() string { return shape(p.Sequence) }

func (p fuzzProgram) Listing(harness.BuildMode) (harness.File, error) {
	return harness.File{Name: "sequence.txt", Content: []byte(describeSequence(p.Sequence))}, nil
}

func (p fuzzProgram) Save() ([]byte, error) { return json.Marshal(saved{savedFormat, p.Sequence}) }
