package data

import "testing"

func TestCheckMemory(t *testing.T) {
	if err := checkMemory(32 << 20); err != nil {
		t.Error(err)
	}
	wantError(t, checkMemory(1<<50), "memory available")
}
