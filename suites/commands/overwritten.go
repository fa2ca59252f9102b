package commands

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file tests program binaries that have their original length, but damage inside. The driver must not crash on
// one. It ought to refuse it too, but no rule says that a driver must notice every change.

// overwrittenBytes is the length of the damage.
const overwrittenBytes = 256

// damageSite finds the offset at which a binary is overwritten.
type damageSite func(binary []byte) int

// after gives the site 64 bytes after the start of a format's magic number, so that its header stays intact. If
// the binary does not contain the format, the site is that far from its start.
func after(magic string) damageSite {
	return func(binary []byte) int { return max(bytes.Index(binary, []byte(magic)), 0) + 64 }
}

func damageSites() []named[damageSite] {
	sites := []named[damageSite]{{"bitcode", after("BC\xc0\xde")}, {"elf", after("\x7fELF")}}
	for eighths := 1; eighths < 8; eighths++ {
		site := func(binary []byte) int { return len(binary) * eighths / 8 }
		sites = append(sites, named[damageSite]{fmt.Sprint(eighths, "_eighths"), site})
	}
	return append(sites, named[damageSite]{"end", func(binary []byte) int { return len(binary) - overwrittenBytes }})
}

// cacheKey matches text that may be a hash.
var cacheKey = regexp.MustCompile(`[A-Za-z0-9]{32,}`)

// changeCacheKey changes a hash in the binary's header, if there is one. A driver may use such a hash to find the
// undamaged code in its cache, and would then never read the damage. The new hash differs for each offset of the
// damage, because the driver may cache the damaged code too.
func changeCacheKey(binary []byte, offset int) {
	const headerSize = 128
	if at := cacheKey.FindIndex(binary[:min(headerSize, len(binary))]); at != nil {
		key := fmt.Sprintf("%08d", offset)
		copy(binary[at[1]-len(key):], key)
	}
}

var overwrittenBinary = harness.Test[named[damageSite]]{
	Name: "commands/build/overwritten_binary",
	Rule: createRule,
	// QuickOnly lists the cases of the quick profile.
	Params: harness.Each("at", damageSites()...).QuickOnly(func(site named[damageSite]) bool {
		return site.name == "bitcode"
	}),
	Needs: harness.Always[named[damageSite]](harness.Compiler()),
	Run: func(t *harness.T, site named[damageSite]) {
		original := harness.Must(t.CL().Build(callerSource+scaledSource+offsetSource, ""))
		// The damage is done to a copy. A reproducer would otherwise ask the driver for the binary, and lose it.
		binary := slices.Clone(harness.Must(original.Binary()))
		harness.Do(original.Release())
		offset := min(max(site.value(binary), 0), len(binary)-1)
		changeCacheKey(binary, offset)
		copy(binary[offset:], bytes.Repeat([]byte{0xff}, overwrittenBytes))

		t.Spoil() // use a new process: the driver may have damaged its own memory
		program, err := t.CL().Binary(binary, nil)
		acceptable := []cl.Code{cl.InvalidBinary}
		if err == nil {
			err, acceptable = program.Build(""), append(acceptable, cl.BuildProgramFailure)
		}
		if err != nil {
			t.Code("a damaged binary does not give the specified error", "", err, acceptable...)
			return
		}
		// Advise makes a failure only a warning.
		t.Advise(func() { t.Code("a binary that is overwritten inside is accepted", "", err, acceptable...) })
	},
}
