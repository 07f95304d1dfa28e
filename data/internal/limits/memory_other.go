//go:build !linux

package limits

func memoryLeft(total int64) int64 { return total }
