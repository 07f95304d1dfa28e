package chart

import (
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/internal/text"
	"example.com/backtest/research"
)

// AddWalkForward adds a walk-forward's wealth beside its benchmark's, and sets the closes. label names a setting.
func (s *Set) AddWalkForward(m *data.Market, w *research.WalkForward, label func(setting int) string, caption string, medium Medium) {
	kept := keptCloses([][]float64{w.Account.Growth, w.Benchmark.Growth}, medium)
	s.setCloses(m, w.Opening, len(w.Account.Growth), kept)
	line := func(label string, colour int, growth []float64) Line {
		values := mapped(slices.Collect(logWealthAt(kept, growth)), toLog10)
		return Line{Label: text.Printable(label), Strategy: NoStrategy, Colour: colour, Values: SeriesOf(values...)}
	}
	own := line("walk-forward", 0, w.Account.Growth)
	own.Notes = []Note{{0, w.Start}}
	followed := -1
	for i, at := range kept {
		if in, found := w.InUse(w.Opening + max(at, 1)); found && in.Setting != followed {
			followed = in.Setting
			own.Notes = append(own.Notes, Note{i, text.Printable(label(in.Setting))})
		}
	}
	var changes []int
	for i, next := range w.Switches {
		if next.Close > w.Opening && (i == 0 || next.Setting != w.Switches[i-1].Setting) {
			changes = append(changes, next.Close)
		}
	}
	v := View{Y: wealthAxis, Lines: []Line{own, line(w.Benchmark.Label, 1, w.Benchmark.Growth)}}
	const mostMarked = 500
	if len(changes) > mostMarked {
		caption += " The setting changes " + text.Count(len(changes), "time") + ", too often to mark."
	} else if changes != nil {
		v.Events = Floats(positions(m, 0, changes))
		caption += " A stroke on the time axis marks each change of setting."
	}
	s.Charts = append(s.Charts, Chart{
		ID: "walk-forward", Kind: Lines, Title: "Walk-forward wealth", Caption: "What 1 grew to after all costs. " + caption,
		X: timeAxis(m, nil), Views: []View{v},
	})
}
