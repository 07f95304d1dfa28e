//go:build !linux

package data

func preferHugePages([]float64) {}
