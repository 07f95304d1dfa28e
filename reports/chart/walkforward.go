package chart

import (
	"example.com/backtest/data"
	"example.com/backtest/internal/text"
	"example.com/backtest/research"
)

// WalkForward holds a walk-forward's wealth beside its benchmark's.
type WalkForward struct {
	// Dated and Closes are as in a [Run].
	Dated     bool    `json:"dated"`
	Closes    []int64 `json:"closes"`
	Benchmark string  `json:"benchmark"`
	// InUse has for each of Closes the index in Settings of what was followed up to it.
	Settings                      []string  `json:"settings"`
	InUse                         []int     `json:"inUse"`
	LogWealth, BenchmarkLogWealth []float64 `json:"-"`
}

// OfWalkForward charts a walk-forward. label names a setting.
func OfWalkForward(m *data.Market, w *research.WalkForward, label func(setting int) string) *WalkForward {
	const most = 3000 // points
	t := newThinning(len(w.Account.Growth), most)
	closes := t.closes(w.Opening)
	line := func(growth []float64) (values []float64) {
		for _, value := range t.thin(0, logWealth(nil, growth)) {
			values = append(values, float64(value))
		}
		return values
	}
	c := &WalkForward{
		Dated: m.Times != nil, Closes: positions(m, closes), Benchmark: text.Printable(w.Benchmark.Label), Settings: []string{w.Start},
		LogWealth: line(w.Account.Growth), BenchmarkLogWealth: line(w.Benchmark.Growth),
	}
	indices := map[int]int{}
	for _, at := range closes {
		s, found := w.InUse(max(at, w.Opening+1))
		if found && indices[s.Setting] == 0 {
			indices[s.Setting], c.Settings = len(c.Settings), append(c.Settings, text.Printable(label(s.Setting)))
		}
		c.InUse = append(c.InUse, indices[s.Setting])
	}
	return c
}
