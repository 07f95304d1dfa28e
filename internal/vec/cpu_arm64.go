//go:build !purego

package vec

// Every arm64 processor has NEON.
func widest() int { return 2 }
