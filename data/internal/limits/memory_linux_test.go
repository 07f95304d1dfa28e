package limits

import "testing"

func TestCheckMemory(t *testing.T) {
	if err := CheckMemory(32 << 20); err != nil {
		t.Error(err)
	}
	if CheckMemory(1<<50) == nil {
		t.Error("a petabyte was granted")
	}
}
