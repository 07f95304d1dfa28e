// Package pages allocates the largest arrays.
package pages

import "unsafe"

// Make is the built-in make, but asks for huge pages: page faults cost a third of the time to read a table.
func Make[T any](count int) []T {
	items := make([]T, count)
	if count > 0 {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), count*int(unsafe.Sizeof(items[0]))))
	}
	return items
}
