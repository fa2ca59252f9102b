// Package released names the commits of the releases. Its tests build them from the repository's history, and check
// that today's code keeps their case names, flags and Go API, and opens the files that they stored.
package released

// The commits of the first release and of the latest one.
const (
	First  = "82bb3a3"
	Latest = "8a56350"
)
