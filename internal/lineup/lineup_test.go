package lineup

import (
	"strings"
	"testing"

	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
)

func TestWhenAFileOfWeightsIsPlayed(t *testing.T) {
	for _, c := range []struct {
		use               Use
		specs, file, want string
	}{
		{SideBySide, "eg", "mine.csv", "eg mine"},
		{SideBySide, "mine,eg", "mine.csv", "mine eg"},
		{SideBySide, "ogd", "eg.csv", "ogd eg"},
		{SideBySide, "eg", "eg.csv", "eg eg-2"},
		{Alone, "hedge(eg,mine)", "mine.csv", "hedge(eg,mine)"},
		{Swept, "eg", "mine.csv", "eg"},
		{Swept, "eg,mine", "mine.csv", "eg mine"},
	} {
		l, err := New(t.Context(), Request{Use: c.use, Specs: []string{c.specs}, Weights: []string{c.file}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		entries, err := l.Extremes()
		if c.use == Alone {
			specs, specsErr := l.Specs()
			entries, err = Entries(specs), specsErr
		}
		if got := strings.Join(labels(entries), " "); err != nil || got != c.want {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestABenchmarkJoinsARunOnlyOnce(t *testing.T) {
	entries, _ := Include(nil, engine.BuyAndHold())
	for _, benchmark := range []engine.Entry{engine.BuyAndHold(), hindsight.BestConstant()} {
		if got, label := Include(entries, benchmark); len(got) != 1 || label != benchmark.Label {
			t.Errorf("%s gives the entries %q and the label %q", benchmark.Label, labels(got), label)
		}
	}
}

func TestAProgramNamedTopTakesThePlaceOfTheDefaultRule(t *testing.T) {
	l, err := New(t.Context(), Request{Program: []string{"top=mine"}, SignalsUnread: true}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if specs, err := l.Specs(); err != nil || !specs[0].Definition.IsOwn() {
		t.Errorf("got %v, %v", specs, err)
	}
}
