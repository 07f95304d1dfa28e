// Package cputime measures the processor time of one goroutine, which does not grow while others have its core.
package cputime

import (
	"runtime"
	"time"
)

// Start keeps the goroutine on its thread until it calls stop, which returns the time that the thread has used.
// Where the system has no fine clock for a thread, as on Windows, that is the time on the wall clock.
func Start() (stop func() time.Duration) {
	runtime.LockOSThread()
	began := now()
	return func() time.Duration {
		defer runtime.UnlockOSThread()
		return now() - began
	}
}
