package strategies_test

import (
	"testing"

	"example.com/backtest/strategies"
)

// A stored sweep counts its settings by the groups of the release that ran it.
func TestGroupsOfEarlierReleases(t *testing.T) {
	for release, want := range map[int]map[string]int{1: {"all": 41, "default": 7, "meta": 2}, 2: {"all": 52, "default": 8, "meta": 3}} {
		catalogue := strategies.Builtin()
		catalogue.GroupAsIn(release)
		for group, count := range want {
			if specs, err := catalogue.Parse(group); len(specs) != count {
				t.Errorf("in release %d, %s has %d strategies, want %d: %v", release, group, len(specs), count, err)
			}
		}
	}
}
