package main

import "runtime/debug"

// release is set by the linker in release builds.
var release string

// version returns the release, or else what the Go tool knows of the source.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return baseVersion + "-dev"
}

// baseVersion is the version that the changelog's first section describes.
const baseVersion = "v0.2.0"
