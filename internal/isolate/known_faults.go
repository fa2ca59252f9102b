package isolate

import (
	"maps"
	"sync"
)

// knownFaults lists the programs that have made the driver crash or hang in this run. With it, such a program costs
// about one timeout, however many cases use it. It is safe for concurrent use. A nil list stays empty.
type knownFaults struct {
	mu         sync.Mutex
	hungOnce   map[string]bool   // by the hash that identifies a build
	hungTwice  map[string]string // the cause, by build
	fatalBatch map[string]*death // crashes and hangs of kernels that cases share, by Case.Program
}

// Shared gives a configuration whose workers tell each other which programs make the driver crash or hang.
func (c Config) Shared() Config {
	c.knownFaults = &knownFaults{
		hungOnce: map[string]bool{}, hungTwice: map[string]string{}, fatalBatch: map[string]*death{},
	}
	return c
}

// with calls use under the lock, unless k is nil.
func (k *knownFaults) with(use func()) {
	if k != nil {
		k.mu.Lock()
		defer k.mu.Unlock()
		use()
	}
}

// noteHang records a hang in a build. One hang may be chance, so the build is given up only after the second.
func (k *knownFaults) noteHang(build, cause string) {
	k.with(func() {
		if k.hungOnce[build] {
			k.hungTwice[build] = cause
		}
		k.hungOnce[build] = true
	})
}

func (k *knownFaults) hasHung(build string) (hung bool) {
	k.with(func() { hung = k.hungOnce[build] })
	return hung
}

func (k *knownFaults) hungBuilds() (causes map[string]string) {
	k.with(func() { causes = maps.Clone(k.hungTwice) })
	return causes
}

func (k *knownFaults) batchDeath(program string) (d *death) {
	k.with(func() { d = k.fatalBatch[program] })
	return d
}

func (k *knownFaults) noteBatchDeath(program string, d *death) {
	k.with(func() { k.fatalBatch[program] = d })
}
