package engine

import (
	"time"

	"example.com/backtest/data"
)

// The labels of the benchmarks.
const (
	BuyAndHoldLabel    = "bah"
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
	// Switching is the outcome of [BestSwitching], or nil if Switches is 0.
	Switching *Outcome
	Switches  int
	// BCRP is the best constant-rebalanced portfolio of the scored periods, under the rules.
	BCRP BCRP
	// EqualWeights is what rebalancing to equal weights, which learns nothing, makes under the rules. It has no Detail.
	EqualWeights *Outcome
	Halts        Halts
	// Checkpoints holds up to 200 of the market's periods, evenly spread over the scored ones and
	// including the last. Each [Detail] has a figure at each.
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
	// The same against [BestSwitching], where only a [Tracking] strategy has obstacles.
	SwitchingBound     float64
	SwitchingObstacles []Obstacle
	Elapsed            time.Duration
	// Detail is nil unless it was asked for.
	Detail *Detail
}

// Detail is what a report needs beyond wealth.
type Detail struct {
	// LogFeesPaid is the logarithm of all fees paid, in units of the starting wealth.
	LogFeesPaid float64
	// EffectiveAssets is the mean of (Σw)²/Σw² over the periods invested, or NaN if there were none.
	EffectiveAssets float64
	// MeanCash is the mean share of wealth in cash, the asset CASH included, over the periods before any total loss.
	MeanCash float64
	// HaltedTrades counts the closes at which an order could not be carried out in full, because an asset that it
	// would have bought or sold was halted.
	HaltedTrades int
	// Contributions splits the log wealth before fees among the market's assets. It leaves out a
	// period of total loss, and interest unless there is the asset CASH.
	Contributions []float64
	// Exposures holds the most-held assets, by the sum of their squared weights, so that a large weight counts
	// however brief. Cash is always among them. Invested is the same mean for all the assets together.
	Exposures []Exposure
	Invested  []float64

	// Bindings has an element for each of the rules' limits, and Capacity is nil without impact.
	Bindings []Binding
	Capacity *Capacity

	// FeeLogWealth is the final log wealth of the same targets at each of [FeeLevels].
	FeeLogWealth []float64
	// LateLogWealth is the final log wealth with one more close of delay. A strategy that is an [io.Closer] is
	// started only once, so that is of the targets that it named for the run's own holdings.
	LateLogWealth float64

	// AnytimeRegret holds, at each checkpoint, the log wealth of the best constant-rebalanced portfolio
	// so far less the strategy's, both before fees. AnytimeBound holds its bound, or NaN. [Run] fills
	// them, for all but the hindsight benchmarks.
	AnytimeRegret, AnytimeBound []float64

	freeLogWealth []float64 // before fees, at each checkpoint
}

// An Exposure is an asset's mean weight over the periods from one checkpoint to the next.
type Exposure struct {
	Asset   int
	Weights []float64
}

// FeeLevels returns the fees, from 0 up, at which [Detail] gives the final wealth. They replace the
// run's own fees. The last is there to bracket break-even fees.
func FeeLevels() []float64 { return []float64{0, 0.0001, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05} }
