package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"example.com/backtest/internal/memory"
)

// collectLazily lets garbage grow to a fixed allowance over the live heap. Go's default allowance is as large as the
// live heap, which collects a small run needlessly often and lets a large one double its memory. A large run also
// gets a memory limit, so that it collects sooner when memory is short.
func collectLazily() {
	const allowance = 64 << 20
	if os.Getenv("GOGC") != "" {
		return
	}
	var adjust func(struct{})
	adjust = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		heap := live[0].Value.Uint64()
		debug.SetGCPercent(int(max(100*allowance/max(heap, 4<<20), 10)))
		if heap > memory.Small && os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(memory.Ceiling())
		}
		runtime.AddCleanup(new([32]byte), adjust, struct{}{}) // runs again after the next collection
	}
	adjust(struct{}{})
}
