package sequences

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"clconform/reference/memory"
)

// fullDevices is a device that supports every feature, and has a peer.
func fullDevices() devices {
	c := Claims{PartAlign: 128, PitchAlign: 16, BaseAlign: 64, Has: map[Feature]bool{}}
	for _, f := range []Feature{
		kernels, outOfOrder, properties, coarseSVM, openCL21, byteTensors, widePatterns,
		writesArrays, writes3D, overBuffers, overImages,
		fineSVM, systemSVM, hostUSM, deviceUSM, sharedUSM, usmMigration, deviceAddresses, longAddresses,
		immutableObjects, semaphores, pipes, compiler, modules, specConstants,
		commandBuffers, inOrderReuse, simultaneousUse, mutableDispatch, mutableArgs, mutableSize, mutableOffset,
		deviceQueues, severalDeviceQueues, replaceableDefault,
	} {
		c.Has[f] = true
	}
	for _, q := range []memory.Queue{{}, {Profiling: true}, {OutOfOrder: true}, {OutOfOrder: true, Profiling: true}} {
		c.Has[commandBuffersIn(q)] = true
	}
	for kind := range imageKinds {
		for format := range imageFormats {
			c.Has[images(kind, format)], c.Has[immutableImages(kind, format)] = true, true
		}
	}
	return devices{Own: c, Pair: &c}
}

func TestTheGeneratorsNeverChange(t *testing.T) {
	for version, want := range map[int]string{1: "61b40bf7b34800e3", 2: "e2d52ef3277d80ca"} {
		digest := sha256.New()
		for seed := range uint64(200) {
			model, err := generate(fullDevices(), version, seed, usualLength)
			NewWithT(t).Expect(err).To(Succeed())
			fmt.Fprint(digest, describeSequence(model.Sequence))
			for _, result := range model.Results {
				digest.Write(result.Give)
			}
		}
		NewWithT(t).Expect(fmt.Sprintf("%.8x", digest.Sum(nil))).To(Equal(want), "generator %d", version)
	}
}

func anyVersion(t *rapid.T) int { return rapid.IntRange(1, len(generators)).Draw(t, "version") }

func TestRandomSequencesUseOnlyWhatADeviceSupports(t *testing.T) {
	features := slices.Sorted(maps.Keys(fullDevices().Own.Has))
	rapid.Check(t, func(t *rapid.T) {
		d := devices{Own: Claims{
			PartAlign:  1 << rapid.IntRange(0, 12).Draw(t, "part"),
			PitchAlign: 1 << rapid.IntRange(0, 8).Draw(t, "pitch"),
			BaseAlign:  1 << rapid.IntRange(0, 12).Draw(t, "base"),
			Has:        map[Feature]bool{},
		}}
		for _, f := range features {
			d.Own.Has[f] = rapid.IntRange(0, 3).Draw(t, string(f)) > 0
		}
		g := NewWithT(t)
		model, err := generate(d, anyVersion(t), rapid.Uint64().Draw(t, "seed"), usualLength)
		g.Expect(err).To(Succeed())
		g.Expect(d.Own.Lacks(model.Sequence)).To(BeEmpty())
		g.Expect(usesPeer(model.Sequence)).To(BeFalse())
		g.Expect(commandsIn(model.Sequence)).To(BeNumerically(">=", usualLength-len(model.Objects)))

		saved, err := fuzzProgram{model.Sequence}.Save()
		g.Expect(err).To(Succeed())
		loaded, err := Target{}.Decode(saved)
		g.Expect(err).To(Succeed())
		g.Expect(describeSequence(loaded.(fuzzProgram).Sequence)).To(Equal(describeSequence(model.Sequence)))
	})
}

func TestRandomSequencesHaveEveryKindAndStep(t *testing.T) {
	var words []string
	for seed := range uint64(300) {
		model, _ := generate(fullDevices(), 1, seed, usualLength)
		words = append(words, strings.Split(shape(model.Sequence), ", ")...)
	}
	slices.Sort(words)
	NewWithT(t).Expect(slices.Compact(words)).To(ContainElements(
		"sub_buffer", "tensor", "tensor_view", "svm",
		"image_1d", "image_1d_buffer", "image_1d_array", "image_2d", "image_2d_array",
		"image_3d", "2d over buffer", "2d over sub_buffer", "2d over image_2d", "with_properties", "legacy",
		"used", "allocated", "unaligned", "fenced", "read_only",
		"copy", "fill", "kernel", "map", "rect", "migrate", "migrate_to_host", "discard", "free", "release",
		"marker", "barrier", "hold", "wait", "flush", "queues", "out of order", "two devices"))
}

func TestGenerator2HasEveryOptionalFeatureAndCall(t *testing.T) {
	words := map[string]bool{}
	allButPrograms := Themes()[:len(themes)-1]
	for seed := range uint64(240) {
		var without []string
		if seed%4 == 0 {
			without = allButPrograms
		}
		model, _ := generate(fullDevices(), 2, seed, usualLength, without...)
		for word := range strings.SplitSeq(shape(model.Sequence), ", ") {
			words[word] = true
		}
	}
	NewWithT(t).Expect(slices.Collect(maps.Keys(words))).To(ContainElements(
		"fine_svm", "system_svm", "host_usm", "device_usm", "shared_usm", "host_read", "host_write", "indirect",
		"addressed", "immutable", "write_pipe", "read_pipe", "signal",
		"command_buffer", "mutable", "update", "reuse in_order", "reuse simultaneous", "release_command_buffer",
		"device_queue", "default queue", "set_default_queue", "release_device_queue",
		"children one", "children after_parent", "children chained", "children nested",
		"from_source", "from_il", "from_binary", "link", "link_library", "build", "compile", "broken", "callback",
		"specialise", "create_kernel", "create_kernels", "clone", "set_argument", "query_program", "query_kernel",
		"retain_program", "release_program", "retain_kernel", "release_kernel", "retain_context", "release_context",
		"unload_compiler"))
}

func TestRandomSequencesLeaveOutWhatTheyAreToldTo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, without := NewWithT(t), rapid.SliceOfDistinct(rapid.SampledFrom(features), rapid.ID).Draw(t, "without")
		seed := rapid.Uint64().Draw(t, "seed")
		model, err := generate(fullDevices(), anyVersion(t), seed, usualLength, without...)
		g.Expect(err).To(Succeed())
		g.Expect(commandsIn(model.Sequence)).To(BeNumerically(">=", usualLength-len(model.Objects)))
		words := strings.Fields(strings.ReplaceAll(describeSequence(model.Sequence)+shape(model.Sequence), ",", ""))
		for _, feature := range without {
			g.Expect(words).NotTo(ContainElement(feature))
		}
	})
}

func BenchmarkGenerate(b *testing.B) {
	d, seed := fullDevices(), uint64(0)
	for b.Loop() {
		seed++
		if _, err := generate(d, 1, seed, usualLength); err != nil {
			b.Fatal(err)
		}
	}
}
