package engine

import (
	"cmp"
	"math"
	"slices"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/engine/record"
)

// The labels of the benchmarks.
const (
	BuyAndHoldLabel    = "bah"
	CashLabel          = "cash"
	MarketLabel        = "market"
	EqualWeightsLabel  = "crp"
	BestStockLabel     = "best-stock"
	BestSwitchingLabel = "best-switching"
	BCRPLabel          = "bcrp"
)

// A Result is a finished run.
type Result struct {
	Market *data.Market
	Rules  Rules
	// Outcomes holds the entries in order, any asset that is the benchmark, best-stock, any best-switching, and bcrp.
	Outcomes []*Outcome
	// Benchmark is what alpha, beta and break-even fees refer to. It is one of Outcomes, or nil.
	Benchmark *Outcome
	// Unlevered is the long-only default benchmark. It is nil unless the benchmark is [Cash], and then alpha and beta refer to it.
	Unlevered *Outcome
	// Switching is the outcome of best-switching, or nil if Switches is 0.
	Switching *Outcome
	Switches  int
	// BCRP is the best constant-rebalanced portfolio of the scored periods, under the rules.
	BCRP BCRP
	// EqualWeights is what rebalancing to equal weights, which learns nothing, makes under the rules. It has no Detail.
	EqualWeights *Outcome
	Halts        Halts
	// Checkpoints holds up to 200 of the market's periods, evenly spread over the scored ones and
	// including the last. Each [record.Detail] has a figure at each.
	Checkpoints []int
}

// Hindsight returns the outcome of bcrp, against which regret is measured.
func (r *Result) Hindsight() *Outcome { return r.Outcomes[len(r.Outcomes)-1] }

// An Outcome is how one strategy did.
type Outcome struct {
	Label string
	// Hindsight marks a benchmark that chose its weights knowing the whole market.
	Hindsight bool
	// Baseline is as in the [Entry].
	Baseline bool
	// Reference marks a series that is never traded, and so has no weights and pays no fees.
	Reference bool
	// Growth holds the factor by which wealth grew, after fees, in each scored period: those after
	// close Rules.ScoreFrom. It is 0 in the period of a total loss, and 1 from then on.
	Growth []float64
	// LogWealth is the logarithm of the final wealth, which starts at 1.
	LogWealth float64
	// Turnover is the mean of half of Σ|w - h| over all but the first period, or NaN with only one.
	Turnover float64
	// RegretBound is NaN unless a theorem covers the run. Then Obstacles says why, for a strategy.
	RegretBound float64
	Obstacles   []Obstacle
	// The same against best-switching, where only a [Tracking] strategy has obstacles.
	SwitchingBound     float64
	SwitchingObstacles []Obstacle
	// Elapsed is the processor time of the strategy and its accounting, on all cores. It needs [Recording.Detail].
	Elapsed time.Duration
	// Failure is nil unless the entry may fail, and did.
	Failure *Failure
	// Detail is nil unless it was asked for.
	Detail *record.Detail
}

// A BCRP is the constant-rebalanced portfolio that ends richest under a run's rules. The weight of an
// asset that is not listed is spread equally over those that are.
type BCRP struct {
	// Weights has an element for each of the market's assets.
	Weights []float64
	// Certified reports that the problem was concave, and no weights end more than Gap higher in log wealth.
	// Otherwise these are the best that a search found, and Gap is NaN.
	Certified bool
	Gap       float64
}

// Held returns the assets that have weight, the largest first and the short ones last.
func (b BCRP) Held() (assets []int) {
	for asset, weight := range b.Weights {
		if weight != 0 {
			assets = append(assets, asset)
		}
	}
	slices.SortStableFunc(assets, func(i, j int) int { return cmp.Compare(b.Weights[j], b.Weights[i]) })
	return assets
}

// Regret returns how far a log wealth falls short of the best one. After a total loss it is +Inf.
func Regret(best, logWealth float64) float64 {
	if math.IsInf(logWealth, -1) {
		return math.Inf(1)
	}
	return best - logWealth
}
