package isolate

import (
	"maps"
	"sync"
)

// knownDeaths is the programs of one run that the driver does not survive, so that each costs the run about one time
// limit however many cases share it. It is safe for concurrent use, and a nil one never learns anything.
type knownDeaths struct {
	mu         sync.Mutex
	hungOnce   map[string]bool   // by build
	hungTwice  map[string]string // the cause, by build
	fatalBatch map[string]*death // by program
}

// Shared is the configuration for workers that are to know the programs that the others have died in.
func (c Config) Shared() Config {
	c.knownDeaths = &knownDeaths{
		hungOnce: map[string]bool{}, hungTwice: map[string]string{}, fatalBatch: map[string]*death{},
	}
	return c
}

// with calls use under the lock, unless k is nil.
func (k *knownDeaths) with(use func()) {
	if k != nil {
		k.mu.Lock()
		defer k.mu.Unlock()
		use()
	}
}

// noteHang takes a hang in a build. The first may be chance.
func (k *knownDeaths) noteHang(build, cause string) {
	k.with(func() {
		if k.hungOnce[build] {
			k.hungTwice[build] = cause
		}
		k.hungOnce[build] = true
	})
}

func (k *knownDeaths) hasHung(build string) (hung bool) {
	k.with(func() { hung = k.hungOnce[build] })
	return hung
}

func (k *knownDeaths) hungBuilds() (causes map[string]string) {
	k.with(func() { causes = maps.Clone(k.hungTwice) })
	return causes
}

func (k *knownDeaths) batchDeath(program string) (d *death) {
	k.with(func() { d = k.fatalBatch[program] })
	return d
}

func (k *knownDeaths) noteBatchDeath(program string, d *death) {
	k.with(func() { k.fatalBatch[program] = d })
}
