// Package digest computes short hashes of text. Results files and baselines store them, so the algorithm must never
// change.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// Digest is the first 40 bits of a SHA-256 sum. The probability that a new name collides with one of 100,000 others is
// one in ten million.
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
