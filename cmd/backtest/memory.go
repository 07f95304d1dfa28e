package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"example.com/backtest/internal/memory"
)

// collectLazily lets garbage grow to a fixed allowance over the live heap. Go's default, which is in
// proportion, collects a small run needlessly often and lets a large one double its memory. Near the
// limit of the memory it collects sooner.
func collectLazily() {
	const allowance = 64 << 20
	if os.Getenv("GOGC") != "" {
		return
	}
	var adjust func(struct{})
	adjust = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(int(max(100*allowance/max(live[0].Value.Uint64(), 4<<20), 10)))
		if live[0].Value.Uint64() > memory.Small && os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(memory.Ceiling())
		}
		runtime.AddCleanup(new([32]byte), adjust, struct{}{}) // runs again after the next collection
	}
	adjust(struct{}{})
}
