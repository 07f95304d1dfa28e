package data

import "fmt"

// checkMemory refuses to take so many more bytes if the system would not grant them. Go cannot
// recover from a failed allocation, so this comes before each large one.
func checkMemory(bytes int) error {
	const (
		small = 16 << 20
		spare = 192 << 20 // Go reserves its heap 64 MiB at a time, and collects garbage late
	)
	if bytes < small || int64(bytes)+spare <= memoryLeft() {
		return nil
	}
	return fmt.Errorf("too large for the memory available: at least %d MiB more is needed", bytes>>20)
}

// checkTable refuses a new table that is past the limits or the memory.
func checkTable(rows, assets int) error {
	if err := checkSize(rows-1, assets); err != nil {
		return err
	}
	return checkMemory(8 * rows * assets)
}
