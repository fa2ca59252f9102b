// Package draw makes random choices from a case's seed.
package draw

import "math/rand/v2"

// One gives one of the choices, each as likely as the others.
func One[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
