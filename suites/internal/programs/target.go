package programs

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/reports"
)

// Kernels is the [fuzz.Target] for random kernels.
type Kernels struct{}

// Name implements [fuzz.Target].
func (Kernels) Name() string { return "kernels" }

// Case implements [fuzz.Target].
func (Kernels) Case() (string, harness.Rule) {
	return "kernelwriter/fuzz", harness.OpenCLC("The OpenCL C Programming Language")
}

// NewestGenerator implements [fuzz.Target].
func (Kernels) NewestGenerator() int { return len(generators) }

// Reruns implements [fuzz.Target]. A kernel's result does not depend on timing, so it is not run again.
func (Kernels) Reruns() int { return 0 }

// Features implements [fuzz.Target].
func (Kernels) Features() []string { return nil }

// Owns implements [fuzz.Target]. It accepts any file, because saved kernels do not name their kind.
func (Kernels) Owns([]byte) bool { return true }

// Survey implements [fuzz.Target]. It returns what the generator must know about the device.
func (Kernels) Survey(t *harness.T) []byte { return harness.Must(json.Marshal(deviceOf(t.Device()))) }

// Generate implements [fuzz.Target].
func (Kernels) Generate(survey []byte, b fuzz.Batch) (fuzz.Program, error) {
	var d device
	if err := json.Unmarshal(survey, &d); err != nil {
		return nil, err
	}
	job, _, err := generate(d, b.Generator, b.First, usualSize)
	if err != nil {
		return nil, err
	}
	return kernel{job: job, generator: b.Generator, model: d.Model}, nil
}

// Decode implements [fuzz.Target]. It also checks that the program is within the limits and has a defined result.
func (Kernels) Decode(saved []byte) (fuzz.Program, error) {
	k, err := decode(saved)
	if err != nil {
		return nil, err
	}
	if _, err := runLimited(k.model, k.job); err != nil {
		return nil, err
	}
	return k, nil
}

// CheckSeeds checks the programs in one build, each as a subcase.
func (Kernels) CheckSeeds(t *harness.T, b fuzz.Batch) fuzz.Coverage {
	d := deviceOf(t.Device())
	jobs, want := make([]launch.Job, b.Count), make([]*tile.Result, b.Count)
	var coverage fuzz.Coverage
	for i := range jobs {
		var err error
		jobs[i], want[i], err = generate(d, b.Generator, b.First+uint64(i), usualSize)
		harness.Do(err)
		coverage.Precise.Add(checkableFloats(jobs[i].Program, want[i]))
	}
	coverage.Skipped = launch.Batch{Jobs: jobs, Want: want, Mode: b.Mode, UntilFault: b.UntilFault}.Check(t)
	return coverage
}

// CheckSaved implements [fuzz.Target]. It skips a program that needs types or memory that the device lacks.
func (Kernels) CheckSaved(t *harness.T, saved []byte, mode harness.BuildMode) {
	launch.Check(t, harness.Must(decode(saved)).job, mode)
	t.Right(1) // it has built and run, which is all that a program without stores can show
}

// Symptom returns the kind of a failure, which must stay the same while a program is shrunk. It leaves out the type of
// a wrong value, because shrinking may change that.
func (Kernels) Symptom(failure reports.Result) string {
	if strings.HasPrefix(failure.Cause, "wrong ") || failure.Cause == launch.StrayStore {
		return "wrong result"
	}
	return fuzz.Symptom(failure)
}

// checkableFloats counts the floats that a program stores, and how many are known precisely enough to show an error.
func checkableFloats(p *tile.Program, r *tile.Result) fuzz.Share {
	share := fuzz.Share{Meaning: "the float results are finite and known to 64 ULP"}
	for tensor, values := range r.Tensors {
		t := p.Tensors[tensor].Type
		for i, v := range values {
			if !t.IsFloat() || !r.Written[tensor][i] {
				continue
			}
			share.Whole++
			f := v.Float
			if !f.NaN && f.Hi-f.Lo <= 64*t.Format().ULP(max(-f.Lo, f.Hi)) {
				share.Part++
			}
		}
	}
	return share
}

// kernel is a [fuzz.Program].
type kernel struct {
	job       launch.Job
	generator int         // the version that generated it, or 0 if that is not known
	model     tile.Device // under which it has a defined result
}

func (k kernel) with(j launch.Job) kernel {
	k.job = j
	return k
}

func (k kernel) Shrink(fails, isKnown func(fuzz.Program) bool) fuzz.Program {
	s := shrinker{
		model:   k.model,
		fails:   func(j launch.Job) bool { return fails(k.with(j)) },
		isKnown: func(j launch.Job) bool { return isKnown(k.with(j)) },
	}
	return k.with(s.shrink(k.job))
}

// Shape lists the language features that the kernel uses.
func (k kernel) Shape() string { return shape(k.job) }

// declarations matches two to six consecutive lines of ckw's output that only declare a variable.
var declarations = regexp.MustCompile(`(?m)(^    \w+ t\d+_\w+;\n){2,6}`)

// Listing returns the kernel's source for people to read: in fewer lines, and with its range in a comment.
func (k kernel) Listing(mode harness.BuildMode) (harness.File, error) {
	emitted, err := k.job.Emit()
	if err != nil {
		return harness.File{}, err
	}
	heading := fmt.Sprintf("// Global size %v, local size %v", k.job.Global, k.job.Local)
	if offset := k.job.Program.Offset; offset != [3]int{} {
		heading += fmt.Sprintf(", offset %v", offset)
	}
	name, how := "kernel.cl", mode.String()
	if k.job.SYCL != nil {
		name, how = "kernel.cpp", "memory "+k.job.SYCL.String()
	}
	heading += ", " + how + ".\n"
	if spellings := k.job.Style.Spellings; len(spellings) > 0 {
		heading += fmt.Sprintf("// Spellings: %v\n", spellings)
	}
	source := strings.NewReplacer(",\n    int ", ", int ", "\n\n", "\n").Replace(emitted.Source)
	joinLines := func(lines string) string { return strings.ReplaceAll(lines, ";\n    ", "; ") }
	source = declarations.ReplaceAllStringFunc(source, joinLines)
	return harness.File{Name: name, Content: []byte(heading + source)}, nil
}
