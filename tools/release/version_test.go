package main

import "testing"

func TestPreReleasesAreThoseOfPython(t *testing.T) {
	for version, want := range map[string]string{
		"v0.2.0": "0.2.0", "v0.2.0-rc1": "0.2.0rc1", "v0.2.0-RC.12": "0.2.0rc12", "v1.0.0-beta": "1.0.0b0", "v1.0.0-alpha.2": "1.0.0a2",
		"v0.3.0-dev": "0.3.0.dev0", "v0.3.0-nightly_5": "0.3.0.dev0+nightly.5", "v0.3.0+g1a-b": "0.3.0+g1a.b", "v0.3.0-rc1+x": "0.3.0rc1+x",
	} {
		if got := pythonVersion(version); got != want {
			t.Errorf("%s is %s, want %s", version, got, want)
		}
	}
}
