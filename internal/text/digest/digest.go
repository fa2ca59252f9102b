// Package digest gives texts short fingerprints. Stored results and baselines hold them, so they never change.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// Digest is the start of a SHA-256 sum. It has 40 bits, so among 100,000 names a stranger matches one in ten million times.
type Digest [5]byte

// Of is the digest of the parts with a zero byte between them.
func Of(parts ...string) Digest {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Digest(sum[:])
}

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// Parse reads what String wrote, in either letter case.
func Parse(text string) (Digest, error) {
	b, err := hex.DecodeString(text)
	if err != nil || len(b) != len(Digest{}) {
		return Digest{}, fmt.Errorf("a digest has %d hexadecimal digits", 2*len(Digest{}))
	}
	return Digest(b), nil
}
