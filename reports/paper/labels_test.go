package paper

import (
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
)

func TestShortenedLabelsStillDiffer(t *testing.T) {
	long := strings.Repeat("x", 40)
	labels := []string{
		"olmar:window=10:eps=10:published=1", "olmar:window=20:eps=10:published=1", long + "a" + long, long + "b" + long, "eg",
	}
	for _, room := range []vg.Length{30, 50, 80, 200} {
		short := shortenAll(labels, room)
		if len(slices.Compact(slices.Sorted(slices.Values(short)))) < len(labels) || widest(short, textSize) > room {
			t.Errorf("in %v: %q", room, short)
		}
	}
	if short := shortenAll(labels, 62); short[0] != "olmar…window=10" {
		t.Errorf("got %q", short)
	}
}

func TestTicksWithinOneDayGiveItsDate(t *testing.T) {
	const hour = 3600e3
	if ticks := dateTicks(34*hour, 38*hour, 6); !strings.Contains(ticks[0].Label, "1970-01-02") {
		t.Error(ticks)
	}
}
