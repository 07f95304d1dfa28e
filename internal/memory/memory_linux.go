package memory

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

func ulimit(resource int) float64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil || limit.Cur >= math.MaxInt64 {
		return math.Inf(1)
	}
	return float64(limit.Cur)
}

// leftUnderUlimit returns how many more bytes ulimit -v and -d let the heap map.
func leftUnderUlimit() float64 {
	const arena, threads = 64 << 20, 32 << 20
	space, data := ulimit(syscall.RLIMIT_AS), ulimit(syscall.RLIMIT_DATA)
	if math.IsInf(min(space, data), 1) {
		return space
	}
	var mapped, private, other float64 // in pages
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &mapped, &other, &other, &other, &other, &private) // if statm cannot be read, they stay 0
	page := float64(os.Getpagesize())
	return min(math.Floor((space-threads-mapped*page)/arena)*arena, data-threads-private*page)
}

// SpareAddressSpace starts the program afresh if it is under ulimit -v, to tell glibc not to set aside 64 MiB of
// addresses for each thread. A plain go build links glibc, which reads that setting only at the start.
func SpareAddressSpace() {
	const setting = "MALLOC_ARENA_MAX"
	if _, given := os.LookupEnv(setting); given || math.IsInf(ulimit(syscall.RLIMIT_AS), 1) {
		return
	}
	if self, err := os.Executable(); err == nil {
		_ = syscall.Exec(self, os.Args, append(os.Environ(), setting+"=1")) // if this fails, the program goes on with less room
	}
}
