package sweepreport

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/reporttest"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

func sweepOf(t *testing.T, m *data.Market, specs ...string) *Report {
	grid, err := strategies.Builtin().ParseGrid(specs...)
	reporttest.Check(t, err)
	e := research.Experiment{Market: m, Specs: specs, Validate: true, Benchmark: engine.BuyAndHold()}
	s, err := e.Sweep(grid)
	reporttest.Check(t, err)
	part, err := s.Play(t.Context(), research.Whole(), nil)
	reporttest.Check(t, err)
	result, err := s.Combine(t.Context(), []*research.Part{part})
	reporttest.Check(t, err)
	return New(Sweep{Result: result, Experiment: e, Blocks: grid.Blocks(), Label: func(setting int) string {
		spec, _ := grid.At(setting)
		return spec.Label
	}})
}

func TestTooltipsOfASweepAgreeWithItsFiles(t *testing.T) {
	specs := []string{"olmar:window=30/2/10:eps=1.001..1.06@60", "pamr:eps=0.1..0.8@202:variant=1:c=2/1", "crp"}
	dir := reporttest.Published(t, sweepOf(t, reporttest.Synthetic(t, "mean-reversion", 4, 100), specs...), reports.HTML, reports.CSV)
	p, summary := reporttest.OpenTab(reporttest.StartBrowser(t), t, dir, 1200), reporttest.ReadCSV(t, dir, "summary.csv")
	within := func(label, value string) bool {
		from, to, isRange := strings.Cut(label, "–")
		if !isRange {
			return label == value
		}
		return value != "" && reporttest.Number(t, value) > reporttest.Number(t, from)-1e-3 &&
			reporttest.Number(t, value) < reporttest.Number(t, to)+1e-3
	}
	compare := func(measure, column string, to, from func(float64) float64) {
		heading, readings := p.Tooltip()
		words := strings.Fields(strings.ReplaceAll(heading, ",", "")) // two names, each with its values
		var sum, count float64
		for i, figure := range summary[column] {
			if within(words[1], summary[words[0]][i]) && within(words[3], summary[words[2]][i]) {
				sum, count = sum+to(reporttest.Number(t, figure)), count+1
			}
		}
		if count > 1 {
			measure += map[string]string{"sharpe": ", mean", "final_wealth": ", geometric mean"}[column] + " of a cell's settings"
		}
		p.Agrees(heading, readings[measure], from(sum/count), 1e-5)
	}
	same := func(x float64) float64 { return x }
	for _, id := range []string{"map1", "map2"} {
		for _, share := range []float64{0.14, 0.25, 0.33} {
			p.PointAt("#"+id+" canvas", share)
			p.Press(id, kb.ArrowUp)
			compare("Sharpe", "sharpe", same, same)
		}
		p.Choose(id, "Final wealth")
		p.Press(id, kb.End+kb.ArrowDown)
		compare("Final wealth", "final_wealth", math.Log, math.Exp)
	}
	p.Expect(`all("#specs tbody th").length`, "3")

	forward := reporttest.ReadCSV(t, dir, "walkforward.csv")
	p.PointAt("#walk-forward .u-over", 0.6)
	date, readings := p.Tooltip()
	row := slices.Index(forward["date"], date)
	p.Agrees(date, readings["walk-forward"], reporttest.Number(t, forward["wealth"][row]), 0)
	p.Expect(`all("#tooltip .note").map((note) => note.textContent).join("")`, forward["setting"][row])
}

func TestAGridThatLosesEverywhereHasNoBlue(t *testing.T) {
	m := reporttest.Relatives(reporttest.Pair,
		slices.Repeat([]float64{1.05, 0.99, 1.03, 0.98}, 20)...) // trends, which mean reversion fights
	p := reporttest.OpenTab(reporttest.StartBrowser(t), t,
		reporttest.Published(t, sweepOf(t, m, "olmar:window=2..4:eps=2..5"), reports.HTML), 1200)
	p.Choose("map1", "Final wealth")
	p.Text(`window.rgba = all("#map1 canvas")[0].getContext("2d").getImageData(0, 0, 1400, 220).data, 0`)
	const hues = `rgba.some((red, i) => i % 4 == 0 && rgba[i + 3] > 19 && ` // of pixels that are not all but clear
	p.Expect(hues+`rgba[i + 2] > red + 60)`, "false")
	p.Expect(hues+`red > rgba[i + 2] + 60)`, "true")
}
