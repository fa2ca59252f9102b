package fuzz

import (
	"encoding/json"
	"slices"

	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// TargetOf returns the target that uses every type the device has.
func TargetOf(t *harness.T) Target {
	types := slices.DeleteFunc(tile.Types(), func(typ tile.Type) bool { return typ == tile.Bool || !launch.Supports(t.Device(), typ) })
	return Target{Model: launch.Model(t.Device()), Types: types}
}

// CheckSeeds checks the programs of count seeds in one build, each as a subcase.
func CheckSeeds(t *harness.T, first uint64, count int, m harness.BuildMode) (bite Bite, skipped int) {
	target, jobs, want := TargetOf(t), make([]launch.Job, count), make([]*tile.Result, count)
	for i := range jobs {
		var err error
		jobs[i], want[i], err = Generate(target, first+uint64(i), Size)
		harness.Do(err)
		bite.Count(jobs[i].Program, want[i])
	}
	return bite, launch.CheckBatch(t, jobs, want, m)
}

// CheckSaved checks one program that was made for some device, if this one has its types.
func CheckSaved(t *harness.T, j launch.Job, m harness.BuildMode) {
	for _, declared := range j.Program.Tiles {
		t.Require(launch.Needs(declared.Type)...)
	}
	launch.Check(t, j, m)
	t.Right(1) // it has built and run, which is all that a program without stores can show
}

// request asks a worker to check one job, or else the programs of some seeds.
type request struct {
	Job   *launch.Job
	First uint64
	Count int
	Mode  harness.BuildMode
}

// replyFile names the reply among the files of an outcome, which may also hold a driver's dumps.
const replyFile = "reply.json"

// reply is attached to the outcome of a request.
type reply struct {
	Target  Target
	Bite    Bite
	Skipped int
}

// Served is the unlisted test through which a [Campaign] drives its workers.
var Served = harness.Test[struct{}]{
	Name: "kernelwriter/fuzz",
	Rule: harness.OpenCLC("The OpenCL C Programming Language"),
	Run: func(t *harness.T, _ struct{}) {
		var r request
		harness.Do(json.Unmarshal(t.Settings().Input, &r))
		answer := reply{Target: TargetOf(t)}
		switch {
		case r.Job != nil:
			CheckSaved(t, *r.Job, r.Mode)
		case r.Count > 0:
			answer.Bite, answer.Skipped = CheckSeeds(t, r.First, r.Count, r.Mode)
		default:
			t.Right(1) // only the target is wanted
		}
		t.Attach(replyFile, harness.Must(json.Marshal(answer)))
	},
}
