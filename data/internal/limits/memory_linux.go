package limits

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// memoryLeft returns how many more bytes of the total the process may take, given its ulimit.
func memoryLeft(total int64) int64 {
	var mapped, resident, private, other int64 // in pages
	text, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(text), &mapped, &resident, &other, &other, &other, &private); err != nil {
		return total
	}
	page := int64(os.Getpagesize())
	left := total - resident*page
	for resource, used := range map[int]int64{syscall.RLIMIT_AS: mapped, syscall.RLIMIT_DATA: private} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil && limit.Cur < math.MaxInt64 {
			left = min(left, int64(limit.Cur)-used*page)
		}
	}
	return left
}
