package research

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/option"
)

func windowsOf(t *testing.T, flags string) Windows {
	t.Helper()
	var lengths [2]Length
	for i, word := range strings.Fields(flags)[:2] {
		var err error
		if lengths[i], err = ParseLength(word); err != nil && word != "-" {
			t.Fatal(err)
		}
	}
	return Windows{lengths[0], lengths[1], strings.HasSuffix(flags, "expanding")}
}

func walk(t *testing.T, e Experiment) *WalkForward {
	t.Helper()
	s := prepare(t, e)
	return combine(t, s, playShard(t, s, Whole())).WalkForward
}

// datedMarket has a close on each day from a date that passes a test, and random relatives.
func datedMarket(from string, periods int, isClose func(time.Time) bool) *data.Market {
	m, random := &data.Market{Assets: []string{"A", "B", "C"}, PeriodsPerYear: 252, ByCalendar: true}, rand.New(rand.NewPCG(1, 2))
	for day, _ := time.Parse(time.DateOnly, from); len(m.Times) <= periods; day = day.AddDate(0, 0, 1) {
		if isClose(day) {
			m.Times = append(m.Times, day)
		}
	}
	for range 3 * periods {
		m.Relatives = append(m.Relatives, math.Exp(0.02*random.NormFloat64()))
	}
	return m
}

func isWeekday(day time.Time) bool { return day.Weekday()%6 != 0 }

func TestWindowsFollowTheCalendar(t *testing.T) {
	lastWeekday := func(day time.Time) bool {
		return isWeekday(day) && day.AddDate(0, 0, 1+2*(int(day.Weekday())/5)).Month() != day.Month()
	}
	daily, monthly, undated := datedMarket("2020-01-02", 600, isWeekday), datedMarket("2019-12-01", 40, lastWeekday),
		datedMarket("2020-01-02", 1100, isWeekday)
	undated.Times = nil
	for _, c := range []struct {
		market      *data.Market
		flags, want string // the first periods of the training and of the test windows
	}{
		{daily, "1y 6m", "2020-01-06>2021-01-04 2020-07-06>2021-07-05 2021-01-04>2022-01-04"},
		{daily, "1y 6m expanding", "2020-01-03>2021-01-04 2020-01-03>2021-07-05 2020-01-03>2022-01-04"},
		{daily, "2w 1d", "2020-01-03>2020-01-17 2020-01-06>2020-01-20 2020-01-07>2020-01-21"},
		{daily, "5 1m", "2020-01-03>2020-01-10 2020-02-03>2020-02-10 2020-03-03>2020-03-10"},
		{monthly, "4m 3m", "2020-01-31>2020-05-29 2020-04-30>2020-08-31 2020-07-31>2020-11-30"},
		{undated, "3y 6m", "1>757 127>883 253>1009"},
		{undated, "300 -", "1>301 301>601 601>901"},
		{undated, "- 300", "1>301 1>601 1>901"},
		{undated, "1100 5", "none of the 1,100 periods"},
		{undated, "1 5", "under 2 periods"},
		{undated, "50 5d", "no dates"},
	} {
		switches, err := windowsOf(t, c.flags).layOut(c.market, 0, 0)
		name := func(period int) string {
			return c.market.CloseName(period)[strings.LastIndex(c.market.CloseName(period), " ")+1:]
		}
		got := strings.Join(convert(switches[:min(3, len(switches))],
			func(s Switch) string { return name(s.TrainedFrom+1) + ">" + name(s.Close+1) }), " ")
		if got != c.want && (!option.IsInvalid(err) || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s gives %s, %v; want %s", c.flags, got, err, c.want)
		}
	}
}

func TestWindowsPickByTheMeasuresDefinition(t *testing.T) {
	const opening, train, test, settings = 10, 50, 20, 8
	drawdown := func(returns []float64) (most float64) {
		wealth, peak := 1.0, 1.0
		for _, r := range returns {
			wealth *= 1 + r
			peak = max(peak, wealth)
			most = max(most, 1-wealth/peak)
		}
		return most
	}
	wealth := func(r []float64) float64 { return floats.Prod(convert(r, func(r float64) float64 { return 1 + r })) }
	for name, measure := range map[string]func(returns, moved []float64) float64{
		"sharpe": func(r, _ []float64) float64 { return sharpe(r) }, "deflated_sharpe": func(r, _ []float64) float64 { return sharpe(r) },
		"sortino": func(r, _ []float64) float64 {
			return floats.Sum(r) / floats.Norm(convert(r, func(r float64) float64 { return min(r, 0) }), 2)
		},
		"cagr":       func(r, _ []float64) float64 { return wealth(r) },
		"drawdown":   func(r, _ []float64) float64 { return -drawdown(r) },
		"calmar":     func(r, _ []float64) float64 { return (math.Pow(wealth(r), 252/float64(len(r))) - 1) / drawdown(r) },
		"volatility": func(r, _ []float64) float64 { return -stat.StdDev(r, nil) },
		"turnover":   func(_, moved []float64) float64 { return -floats.Sum(moved) },
	} {
		for _, expanding := range []bool{false, true} {
			e := experiment(t, data.Synthetic{Model: "noise", Assets: 4, Periods: 305}, "ppt:window=2..9:eps=0.1")
			e.Market.Times, e.Market.ByCalendar, e.Rules = nil, false, engine.Rules{Fee: 0.001, ScoreFrom: opening}
			e.RankBy, _ = ParseRanking(name)
			e.Windows, e.Validate = Windows{Length{Count: train}, Length{Count: test}, expanding}, false
			s, want := prepare(t, e), []Switch{}
			for to := train; to < 305-opening; to += test {
				from, criteria := to-train, []float64{}
				if expanding {
					from = 0
				}
				for setting := range settings {
					criteria = append(criteria, measure(returnsOf(t, s, setting)[from:to], movesOf(t, s, setting)[from:to]))
				}
				want = append(want, Switch{opening + to, floats.MaxIdx(criteria), opening + from, opening + to})
			}
			if got := walk(t, e).Switches; !slices.Equal(got, want) {
				t.Errorf("by %s, it picks\n%v, want\n%v", name, got, want)
			}
		}
	}
}

// movesOf works out Σ|w - h| in each period from a setting's weights.
func movesOf(t *testing.T, s Sweep, setting int) (moved []float64) {
	entry, _ := s.Grid.Entry(setting)
	var drifted []float64
	if _, err := s.Simulator.Play(t.Context(), entry, engine.Recording{Watch: func(h engine.Holding) error {
		if drifted == nil {
			drifted = slices.Clone(h.Weights)
		}
		moved = append(moved, floats.Distance(h.Weights, drifted, 1))
		floats.MulTo(drifted, h.Weights, s.Market.Row(h.Close+1))
		floats.Scale(1/floats.Sum(drifted), drifted)
		return nil
	}}); err != nil {
		t.Fatal(err)
	}
	return moved
}

func TestNoPickChangesWhenLaterRowsDo(t *testing.T) {
	const periods = 400
	random := rand.New(rand.NewPCG(3, 4))
	for _, ranking := range RankingNames() {
		for _, flags := range []string{"3m 1m", "60 2w expanding", "30d 7", "- -"} {
			e := Experiment{
				Market: datedMarket("2020-01-02", periods, isWeekday), Specs: []string{"olmar:window=2..5,eg:eta=0.1/5,bah"},
				RiskFree: 0.03,
				Rules:    engine.Rules{Fee: 0.002, Delay: 1, ScoreFrom: 7}, Windows: windowsOf(t, flags), Validate: flags == "- -",
			}
			e.RankBy, _ = ParseRanking(ranking)
			whole := walk(t, e)
			kept := 1 + random.IntN(len(whole.Switches)-1)
			at := whole.Switches[kept-1].Close // the last pick that is kept sees no row after this close
			check := func(how string, e Experiment) {
				other, same := walk(t, e), at-whole.Opening
				if !slices.Equal(other.Switches[:kept], whole.Switches[:kept]) ||
					!slices.Equal(other.Account.Growth[:same], whole.Account.Growth[:same]) {
					t.Errorf("%s by %s: with rows after %d %s, it picks\n%v, and else\n%v", flags, ranking, at, how,
						other.Switches[:kept], whole.Switches[:kept])
				}
			}
			for i := 3 * at; i < 3*periods; i++ {
				e.Market.Relatives[i] = math.Exp(0.3 * random.NormFloat64())
			}
			clear(e.Market.Relatives[3*periods-3:]) // so every setting ends in ruin
			check("changed", e)
			if e.Windows.Given() {
				e.Market.Times, e.Market.Relatives = e.Market.Times[:at+2], e.Market.Relatives[:3*(at+1)]
				check("cut", e)
			}
		}
	}
}

func TestWindowsOpenBothAccountsAfreshAndPayToSwitch(t *testing.T) {
	const periods, train, fee = 300, 40, 0.01
	for delay := range 3 {
		e := experiment(t, data.Synthetic{Model: "noise", Assets: 2, Periods: periods, Seed: 4}, "crp:weights=1/0,crp:weights=0/1")
		e.Rules.Fee, e.Rules.Delay, e.Windows = fee, delay, windowsOf(t, "40 4")
		w := walk(t, e)
		wealth, held, changes, benchmark := 1/(1+fee), w.Switches[0].Setting, 0, []float64{0.5 / (1 + fee), 0.5 / (1 + fee)}
		for now := train; now < periods; now++ {
			if s, found := w.InUse(now + 1 - delay); found && s.Setting != held {
				wealth, held, changes = wealth*(1-fee)/(1+fee), s.Setting, changes+1
			}
			wealth *= e.Market.Row(now + 1)[held]
			floats.Mul(benchmark, e.Market.Row(now+1))
		}
		if got, other := math.Exp(w.Account.LogWealth),
			math.Exp(w.Benchmark.LogWealth); math.Abs(got-wealth)+math.Abs(other-floats.Sum(benchmark)) > 1e-10 || changes < 3 {
			t.Errorf("with a delay of %d, it ends at %v against %v; want %v against %v, after %d changes", delay, got, other, wealth,
				floats.Sum(benchmark), changes)
		}
	}
}

func TestARuinedSettingIsNeverPickedAgain(t *testing.T) {
	m := &data.Market{Assets: []string{"A", "B"}, PeriodsPerYear: 252, Relatives: slices.Repeat([]float64{1.1, 0.9}, 12)}
	m.Relatives[2*3] = 0 // in period 4, after which its flat wealth would beat the other's losses
	w := walk(t, Experiment{Market: m, Specs: []string{"crp:weights=1/0,crp:weights=0/1"}, RankBy: ByWealth, Windows: windowsOf(t, "3 3")})
	if got := fmt.Sprint(w.Switches); got != "[{3 0 0 3} {6 1 3 6} {9 1 6 9}]" {
		t.Errorf("it picks %s", got)
	}
}

func FuzzParseLength(f *testing.F) {
	for _, seed := range []string{"3y", "6 Months", "250", "0", "99999999y", "1.5y"} {
		f.Add(seed)
	}
	m := datedMarket("2020-01-31", 50, isWeekday)
	f.Fuzz(func(t *testing.T, typed string) {
		l, err := ParseLength(typed)
		if err != nil {
			return
		}
		if again, err := ParseLength(l.String()); err != nil || again != l {
			t.Fatalf("%v comes back as %v, %v", l, again, err)
		}
		switches, _ := Windows{Train: Length{Count: 5}, Test: l}.layOut(m, 0, 0)
		if len(switches) == 0 || switches[len(switches)-1].Close >= m.Periods() {
			t.Fatalf("%v gives %v", l, switches)
		}
	})
}
