//go:build !linux

package data

func preparePages([]float64) {}
