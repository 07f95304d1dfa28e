package engine

import (
	"sync/atomic"

	"example.com/backtest/engine/record"
)

// A Recording says what to keep of a simulation besides its growth and turnover.
type Recording struct {
	// Detail fills [Outcome.Detail].
	Detail bool
	// Watch, if not nil, is called for each scored period in turn.
	Watch func(Holding) error
	// Progress, if not nil, grows by 1 for each of the market's periods.
	Progress *atomic.Int64
	// WeighsCosts, if not nil, is called at each checkpoint of the detail, once the strategy has asked for [Close.Costs]
	// and so is sure to be played again at other costs and one period late.
	WeighsCosts func()
	// Switches, unless it is 0, fills [Outcome.SwitchingBound].
	Switches int
	// Growth is storage for [Outcome.Growth] to reuse.
	Growth []float64
	// Moved, if not nil, gets Σ|w - h| of each scored period but the first.
	Moved []float64
}

// A Holding is an account's weights from one close to the next.
type Holding struct {
	Close int
	// Weights has an element for each of the market's assets. What they leave is cash, unless all is lost.
	// It lasts only for the call.
	Weights []float64
	// Traded reports that the account traded at the close.
	Traded bool
}

const maxCheckpoints = 200

// Checkpoints returns the periods at which a [record.Detail] has figures: up to 200, evenly spread over the scored
// ones and including the last.
func (s *Simulator) Checkpoints() []int {
	periods := make([]int, min(s.Periods(), maxCheckpoints))
	for i := range periods {
		periods[i] = s.rules.ScoreFrom + (i+1)*s.Periods()/len(periods)
	}
	return periods
}

func (s *Simulator) newRecorder(t *trader) *record.Recorder {
	setup := record.Setup{
		Main: t.account, Late: t.universe.openAccount(t.account.Terms, s.late), Checkpoints: s.Checkpoints(),
		PaysFees: Rules{Fee: 1, FeeFree: s.rules.FeeFree}.Fees(s.market.Assets), FeesKeepWeights: s.uses.Within(feeScenariosSupport),
	}
	setup.TradesEvenWeights = !setup.FeesKeepWeights && s.uses.Within(evenWeightsSupport)
	for column := range s.market.Assets {
		setup.IsCash = append(setup.IsCash, s.rules.isCash(s.market, column))
	}
	if s.liquidity != nil {
		setup.Volume = func(column, at int) float64 { return s.liquidity[column].volume.At(at) }
	}
	if s.rules.HasLimits() {
		setup.Limits = s.limitsToRecord()
	}
	return record.New(setup)
}

func (s *Simulator) limitsToRecord() *record.Limits {
	limits, columns := &record.Limits{MaxWeight: s.rules.maxWeight()}, columnsByName(s.market.Assets)
	for _, limit := range s.rules.Limits {
		named := record.NamedLimit{Name: limit.Name, Min: limit.Min, Max: limit.Max}
		for _, name := range limit.Assets {
			named.Columns = append(named.Columns, columns[name])
		}
		limits.Named = append(limits.Named, named)
	}
	return limits
}
