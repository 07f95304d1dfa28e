package reports

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/metrics"
)

// chartData is what the scripts of a run's page draw, besides the packed series.
type chartData struct {
	Dated bool `json:"dated"`
	// Closes and Checkpoints are positions on the axis of time: see [calendar.positions].
	Closes      []int64         `json:"closes"`
	Checkpoints []int64         `json:"checkpoints"`
	Strategies  []chartStrategy `json:"strategies"`
	Years       years           `json:"years"`
	Fees        []float64       `json:"fees"`
	BCRP        []chartBar      `json:"bcrp"`
}

type chartStrategy struct {
	Label     string `json:"label"`
	Hindsight bool   `json:"hindsight"`
	Benchmark bool   `json:"benchmark"`
	Reference bool   `json:"reference"`
	Rank      int    `json:"rank"`
	// Assets names the most-held assets, whose weights are series.
	Assets []string `json:"assets"`
}

type chartBar struct {
	Label string  `json:"label"`
	Value float64 `json:"value"`
}

// thinning shares a budget of points among the strategies, which bounds the size of the page.
func (r *Report) thinning() thinning {
	const budget, fewest, most = 63_000, 1500, 7000
	return newThinning(r.periods, min(max(budget/len(r.table.Rows), fewest), most))
}

// sharpeWindow is a year, but at most a quarter of the history and at least a fiftieth.
func (r *Report) sharpeWindow() int {
	return max(int(min(math.Round(r.basis.PeriodsPerYear), float64(r.periods/4))), r.periods/50, 4)
}

func (r *Report) chartData(order []int) chartData {
	d := chartData{Dated: r.calendar.times != nil, Years: r.years(), Fees: shownFees(), BCRP: r.bcrpBars()}
	d.Closes, d.Checkpoints = r.calendar.positions(r.thinning().closes(r.opening)), r.calendar.positions(r.result.Checkpoints)
	for i, outcome := range r.result.Outcomes {
		s := chartStrategy{Printable(outcome.Label), outcome.Hindsight, outcome == r.result.Benchmark, outcome.Reference, slices.Index(order, i), []string{}}
		for _, exposure := range outcome.Detail.Exposures {
			s.Assets = append(s.Assets, Printable(r.result.Market.Assets[exposure.Asset]))
		}
		d.Strategies = append(d.Strategies, s)
	}
	return d
}

// bcrpBars returns the largest weights, and the rest together.
func (r *Report) bcrpBars() []chartBar {
	const most = 12
	var bars []chartBar
	for asset, weight := range r.result.BCRP.Weights {
		if weight > 0 {
			bars = append(bars, chartBar{Printable(r.result.Market.Assets[asset]), weight})
		}
	}
	slices.SortStableFunc(bars, func(a, b chartBar) int { return cmp.Compare(b.Value, a.Value) })
	if len(bars) <= most {
		return bars
	}
	rest := chartBar{Label: count(len(bars)-most+1, "other")}
	for _, bar := range bars[most-1:] {
		rest.Value += bar.Value
	}
	return append(bars[:most-1], rest)
}

// chartSeries returns every strategy's series, each named by the strategy's index and what it holds.
func (r *Report) chartSeries(ctx context.Context, y years) ([]packedSeries, error) {
	best, log := make([]float64, r.periods), 0.0
	for t, growth := range r.result.Hindsight().Growth {
		log += roughLog(growth)
		best[t] = log
	}
	series := make([][]packedSeries, len(r.result.Outcomes))
	sideBySide(len(series), func(i int) {
		if ctx.Err() != nil {
			return
		}
		outcome := r.result.Outcomes[i]
		detail := outcome.Detail
		own := append(r.dailySeries(outcome.Growth, best),
			pack("years", y.logReturns(outcome.Growth, r.basis)), pack("fees", detail.FeeLogWealth[:len(shownFees())]),
			pack("anytime", detail.AnytimeRegret), pack("bound", detail.AnytimeBound))
		for k, exposure := range detail.Exposures {
			own = append(own, pack("weight"+strconv.Itoa(k), exposure.Weights))
		}
		for k := range own {
			own[k].name = strconv.Itoa(i) + "-" + own[k].name
		}
		series[i] = own
	})
	return slices.Concat(series...), ctx.Err()
}

// dailySeries returns the series that have a value for each period, thinned. best is bcrp's log wealth.
func (r *Report) dailySeries(growth, best []float64) []packedSeries {
	t, window := r.thinning(), r.sharpeWindow()
	logWealth, regret, drawdown, sharpe := t.start("wealth", 0), t.start("regret", 0), t.start("drawdown", 0), t.start("sharpe", math.NaN())
	log := 0.0
	for i, fall := range metrics.Drawdowns(growth) {
		log += roughLog(growth[i])
		logWealth.push(log)
		regret.push(engine.Regret(best[i], log))
		drawdown.push(-fall)
	}
	for range min(window-1, len(growth)) {
		sharpe.push(math.NaN())
	}
	for _, ratio := range metrics.RollingSharpe(growth, window, r.basis) {
		sharpe.push(ratio)
	}
	return []packedSeries{logWealth.packedSeries, regret.packedSeries, drawdown.packedSeries, sharpe.packedSeries}
}

// roughLog is good to ten digits, and for ordinary growth is several times faster than the exact logarithm.
func roughLog(growth float64) float64 {
	s := (growth - 1) / (growth + 1)
	if q := s * s; q < 0.003 {
		return s * (2 + q*(2.0/3+q*(2.0/5+q*(2.0/7)))) // the series of 2 atanh(s)
	}
	return vec.Log(growth)
}
