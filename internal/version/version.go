// Package version says which release this is.
package version

import "runtime/debug"

// release is set by the linker in release builds.
var release string

// String returns the release, or else what the Go tool knows of the source.
func String() string {
	if release != "" {
		return release
	}
	info, ok := debug.ReadBuildInfo()
	if ok && info.Main.Path == "example.com/backtest" && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return Base + "-dev"
}

// Base is the version that the changelog's first section describes.
const Base = "v0.3.0"
