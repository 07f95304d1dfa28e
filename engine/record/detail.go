// Package record gathers what a report needs of a simulation beyond its wealth: exposures, costs, how often limits
// were binding, and scenarios that follow the same targets under other terms.
package record

// Detail is what a report needs beyond wealth.
type Detail struct {
	// LogFeesPaid is the logarithm of all fees paid, in units of the starting wealth.
	LogFeesPaid float64
	// EffectiveAssets is the mean of (Σ|w|)²/Σw² over the periods invested, or NaN if there were none.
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

	// Leverage is nil for an account that is long-only and borrows nothing.
	Leverage *Leverage
	// Bindings has an element for each of the rules' limits, and Capacity is nil without impact.
	Bindings []Binding
	Capacity *Capacity

	// Reaction says which costs the strategy's targets depend on. At other levels of those, its figures come from playing it
	// again, which package hindsight does, and are NaN where it was not. NotRerun says that it cannot be played again.
	Reaction Reaction
	NotRerun bool
	// FeeLogWealth is the final log wealth at each of [FeeLevels].
	FeeLogWealth []float64
	// LateLogWealth is the final log wealth with one more close of delay. It is NaN until a strategy that looks at its holdings has
	// been played again. One that is an io.Closer is started only once, so that is of the targets that it named for the run's own holdings.
	LateLogWealth float64

	// AnytimeRegret holds, at each checkpoint, the log wealth of the best constant-rebalanced portfolio
	// so far less the strategy's, both before fees. AnytimeBound holds its bound, or NaN. Only a run beside
	// the hindsight benchmarks has the first, and those have neither.
	AnytimeRegret, AnytimeBound []float64

	// FreeLogWealth is the log wealth before costs at each checkpoint.
	FreeLogWealth []float64
}

// A Reaction is the costs that a strategy looks at.
type Reaction int

// The reactions.
const (
	ToNothing Reaction = iota
	ToFees
	ToAllCosts
)

// An Exposure is an asset's mean weight over the periods from one checkpoint to the next.
type Exposure struct {
	Asset   int
	Weights []float64
}

// FeeLevels returns the fees, from 0 up, at which [Detail] gives the final wealth. They replace the
// run's own fees. The last is there to bracket break-even fees.
func FeeLevels() []float64 { return []float64{0, 0.0001, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05} }
