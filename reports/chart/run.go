// Package chart works out what the figures of a report draw, as plain data for any medium. Labels are
// printable, and a value that is not finite is a gap.
package chart

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/text"
	"example.com/backtest/internal/vec"
	"example.com/backtest/metrics"
)

// Run holds the charts of a run.
type Run struct {
	Dated bool `json:"dated"`
	// Closes and Checkpoints are closes by number or, if Dated, in milliseconds from 1970 on the local clock.
	Closes      []int64    `json:"closes"`
	Checkpoints []int64    `json:"checkpoints"`
	Strategies  []Strategy `json:"strategies"`
	Years       Years      `json:"years"`
	Fees        []float64  `json:"fees"`
	Sizes       []float64  `json:"sizes,omitempty"` // above 0, and only under impact
	BCRP        []Bar      `json:"bcrp"`
	// Thinned reports that Closes leaves some out.
	Thinned      bool `json:"thinned"`
	SharpeWindow int  `json:"-"`
}

// A Strategy is one outcome's lines.
type Strategy struct {
	Label     string `json:"label"`
	Hindsight bool   `json:"hindsight"`
	Benchmark bool   `json:"benchmark"`
	Reference bool   `json:"reference"`
	Rank      int    `json:"rank"`
	// Assets names the most-held assets.
	Assets []string `json:"assets"`
	Series `json:"-"`
}

// Series holds a strategy's numbers. Single precision is ample for drawing. Regret is empty unless the
// lines are thinned, since it then follows from LogWealth.
type Series struct {
	LogWealth, Regret, Drawdown, Sharpe []float32   // at Closes
	AnytimeRegret, AnytimeBound         []float32   // at Checkpoints
	Weights                             [][]float32 // of each of Assets
	YearLogReturns, FeeLogWealth        []float32   // by Years and by Fees
	SizeLogWealth                       []float32   // by Sizes
}

// A Bar is one bar of a bar chart.
type Bar struct {
	Label string  `json:"label"`
	Value float64 `json:"value"`
}

// Fees returns the fee levels that reports show: all but the last, which only brackets break-even fees.
func Fees() []float64 {
	levels := engine.FeeLevels()
	return levels[:len(levels)-1]
}

// OfRun charts a run. ranking lists its outcomes from the first place to the last.
func OfRun(ctx context.Context, r *engine.Result, basis metrics.Basis, ranking []int) (Run, error) {
	const budget, fewest, most = 63_000, 1500, 7000 // points: of all the strategies, and of each
	times, opening, periods := r.Market.Times, r.Rules.ScoreFrom, len(r.Hindsight().Growth)
	t := newThinning(periods, min(max(budget/len(r.Outcomes), fewest), most))
	c := Run{
		Dated: times != nil, Closes: positions(r.Market, t.closes(opening)), Checkpoints: positions(r.Market, r.Checkpoints), Thinned: t.buckets > 0,
		Strategies: make([]Strategy, len(r.Outcomes)), Years: newYears(times, opening, periods, basis), Fees: Fees(), BCRP: bcrpBars(r),
		// A year, but at most a quarter of the history and at least a fiftieth.
		SharpeWindow: max(int(min(math.Round(basis.PeriodsPerYear), float64(periods/4))), periods/50, 4),
	}
	if r.Rules.Impact > 0 {
		c.Sizes = r.Rules.Sizes()[1:]
	}
	best, scratch := logWealth(nil, r.Hindsight().Growth), make([][]float64, parallel.Workers())
	return c, parallel.For(ctx, len(r.Outcomes), func(_ context.Context, worker, i int) error {
		o, s := r.Outcomes[i], &c.Strategies[i]
		*s = Strategy{text.Printable(o.Label), o.Hindsight, o == r.Benchmark, o.Reference, slices.Index(ranking, i), []string{}, Series{
			AnytimeRegret: appendSingle(nil, o.Detail.AnytimeRegret), AnytimeBound: appendSingle(nil, o.Detail.AnytimeBound),
			YearLogReturns: appendSingle(nil, c.Years.logReturns(o.Growth, basis)), FeeLogWealth: appendSingle(nil, o.Detail.FeeLogWealth[:len(c.Fees)]),
		}}
		if c.Sizes != nil {
			s.SizeLogWealth = appendSingle(nil, o.Detail.Capacity.LogWealth[1:])
		}
		for _, exposure := range o.Detail.Exposures {
			s.Assets = append(s.Assets, text.Printable(r.Market.Assets[exposure.Asset]))
			s.Weights = append(s.Weights, appendSingle(nil, exposure.Weights))
		}
		scratch[worker] = logWealth(scratch[worker], o.Growth)
		values := scratch[worker] // each series in turn, with a value for every period
		s.LogWealth = t.thin(0, values)
		if c.Thinned {
			for k, log := range values {
				values[k] = engine.Regret(best[k], log)
			}
			s.Regret = t.thin(0, values)
		}
		for k, fall := range metrics.Drawdowns(o.Growth) {
			values[k] = -fall
		}
		s.Drawdown = t.thin(0, values)
		for k := range min(c.SharpeWindow-1, periods) {
			values[k] = math.NaN()
		}
		for k, ratio := range metrics.RollingSharpe(o.Growth, c.SharpeWindow, basis) {
			values[k] = ratio
		}
		s.Sharpe = t.thin(math.NaN(), values)
		return nil
	})
}

// logWealth returns the running sum of log growth, in dst if that has room.
func logWealth(dst, growth []float64) []float64 {
	dst, sum := vec.Resize(dst, len(growth)), 0.0
	for t, g := range growth {
		sum += vec.Log(g)
		dst[t] = sum
	}
	return dst
}

// bcrpBars returns the largest weights, and the rest together.
func bcrpBars(r *engine.Result) []Bar {
	const most = 12
	var bars []Bar
	for asset, weight := range r.BCRP.Weights {
		if weight > 0 {
			bars = append(bars, Bar{text.Printable(r.Market.Assets[asset]), weight})
		}
	}
	slices.SortStableFunc(bars, func(a, b Bar) int { return cmp.Compare(b.Value, a.Value) })
	if len(bars) <= most {
		return bars
	}
	rest := Bar{Label: text.Count(len(bars)-most+1, "other")}
	for _, bar := range bars[most-1:] {
		rest.Value += bar.Value
	}
	return append(bars[:most-1], rest)
}
