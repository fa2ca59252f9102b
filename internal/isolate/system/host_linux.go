package system

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Memory is the size of the host's memory in bytes.
func Memory() (int, error) {
	var host unix.Sysinfo_t
	err := unix.Sysinfo(&host)
	return int(host.Totalram) * int(host.Unit), err
}

// LastCache is the size in bytes of the processor's third cache level, or 0 if it has none.
func LastCache() int {
	text, _ := os.ReadFile("/sys/devices/system/cpu/cpu0/cache/index3/size")
	kibibytes, _ := strconv.Atoi(strings.TrimSuffix(string(text), "K\n"))
	return kibibytes << 10
}
