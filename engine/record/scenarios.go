package record

import (
	"slices"

	"example.com/backtest/engine/internal/account"
	"example.com/backtest/internal/vec"
)

// A scenario follows the main account's orders at other costs.
type scenario struct {
	account *account.Account
	wealth  vec.Compound
}

func newScenario(main *account.Router, fees []float64, aum float64) scenario {
	terms := main.Terms
	terms.Fees, terms.AUM = fees, aum
	return scenario{account.Open(terms), vec.NewCompound()}
}

func (s *scenario) follow(o *account.Order, m *account.Move) {
	s.wealth.Times(s.account.Advance(s.account.Plan(o), m, nil))
}

// feeScenarios follow the main account's orders at each of [FeeLevels].
//
// While an account holds the same weights at any fee, it is enough to keep the main account's gains, and what each fee
// would have left of each trade. While the weights differ, each level has an account of its own.
type feeScenarios struct {
	main     *account.Account
	levels   []float64
	paysFees []float64 // by market column

	separate []scenario
	isApart  bool // the separate accounts are in use
	rejoins  bool // only halts and delistings set them apart

	listedPayFees []float64
	gains         vec.Compound
	kept          []vec.Compound // by level
	keptNow       []float64      // at the levels above 0
}

func newFeeScenarios(s Setup) *feeScenarios {
	f := &feeScenarios{main: s.Main.Account, levels: FeeLevels(), paysFees: s.PaysFees, gains: vec.NewCompound()}
	f.kept, f.keptNow = slices.Repeat([]vec.Compound{f.gains}, len(f.levels)), make([]float64, len(f.levels)-1)
	f.isApart, f.rejoins = !s.FeesKeepWeights, s.TradesEvenWeights
	s.Main.Cursor.TrackColumns(&f.listedPayFees, s.PaysFees)
	for level := 0; f.isApart && level < len(f.levels); level++ {
		f.separate = append(f.separate, newScenario(s.Main, f.feesAt(level), s.Main.AUM))
	}
	return f
}

func (f *feeScenarios) feesAt(level int) []float64 {
	fees := make([]float64, len(f.paysFees))
	vec.Scale(fees, f.paysFees, f.levels[level])
	return fees
}

// charge prices an order that the main account is about to carry out.
func (f *feeScenarios) charge(o *account.Order) {
	if f.isApart || o.Weights == nil || f.main.Ruined {
		return
	}
	f.main.KeptAt(f.keptNow, f.levels[1:], f.listedPayFees, o)
	for i, kept := range f.keptNow {
		f.kept[i+1].Times(kept)
	}
}

// follow takes a period in which the main account gained a factor before fees.
func (f *feeScenarios) follow(o *account.Order, m *account.Move, gain float64) {
	if f.isApart {
		for i := range f.separate {
			f.separate[i].follow(o, m)
		}
	} else {
		f.gains.Times(gain)
	}
	if f.rejoins {
		f.regroup(o)
	}
}

// regroup says whether the next period needs the separate accounts. A trade in all the assets gives every account the
// same weights, which last until an asset is halted or delisted.
func (f *feeScenarios) regroup(o *account.Order) {
	at := f.main.Cursor
	if f.isApart && (o.Weights == nil || len(at.Halted()) > 0) {
		return
	}
	mayDiffer := at.Now+1 == at.Epoch.End || len(at.Timeline.Halted(at.Now+1)) > 0
	if mayDiffer && !f.isApart {
		for _, s := range f.separate {
			s.account.HoldAs(f.main)
		}
	}
	f.isApart = mayDiffer
}

func (f *feeScenarios) logWealth(level int) float64 {
	logWealth := f.gains.Log() + f.kept[level].Log()
	if f.separate != nil {
		logWealth += f.separate[level].wealth.Log()
	}
	return logWealth
}

// finish returns the log wealth at each level, given the main account's fees and its own.
func (f *feeScenarios) finish(fees []float64, own float64) []float64 {
	logWealth := make([]float64, len(f.levels))
	for level := range logWealth {
		logWealth[level] = f.logWealth(level)
		if slices.Equal(f.feesAt(level), fees) {
			logWealth[level] = own
		}
	}
	return logWealth
}
