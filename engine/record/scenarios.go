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
// If an account holds the same weights at any fee, it is enough to keep the main account's gains, and what each fee
// would have left of each trade. Otherwise each level has an account of its own.
type feeScenarios struct {
	levels   []float64
	paysFees []float64 // by market column
	separate []scenario

	listedPayFees []float64
	gains         vec.Compound
	kept          []vec.Compound // by level
	keptNow       []float64      // at the levels above 0
}

func newFeeScenarios(s Setup) *feeScenarios {
	f := &feeScenarios{levels: FeeLevels(), paysFees: s.PaysFees, gains: vec.NewCompound()}
	if s.FeesKeepWeights {
		f.kept, f.keptNow = slices.Repeat([]vec.Compound{f.gains}, len(f.levels)), make([]float64, len(f.levels)-1)
		s.Main.Cursor.TrackColumns(&f.listedPayFees, s.PaysFees)
		return f
	}
	for level := range f.levels {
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
func (f *feeScenarios) charge(o *account.Order, main *account.Account) {
	if f.separate != nil || o.Weights == nil || main.Ruined {
		return
	}
	main.KeptAt(f.keptNow, f.levels[1:], f.listedPayFees, o)
	for i, kept := range f.keptNow {
		f.kept[i+1].Times(kept)
	}
}

// follow takes a period in which the main account gained a factor before fees.
func (f *feeScenarios) follow(o *account.Order, m *account.Move, gain float64) {
	if f.separate == nil {
		f.gains.Times(gain)
	}
	for i := range f.separate {
		f.separate[i].follow(o, m)
	}
}

func (f *feeScenarios) logWealth(level int) float64 {
	if f.separate != nil {
		return f.separate[level].wealth.Log()
	}
	return f.gains.Log() + f.kept[level].Log()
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
