package backtest_test

import (
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"pgregory.net/rapid"

	"example.com/backtest"
	"example.com/backtest/engine"
	"example.com/backtest/engine/record"
	"example.com/backtest/reports"
	"example.com/backtest/research"
)

// A study is a random market, written to files, with a random mix of terms and one strategy.
type study struct {
	*rapid.T
	dir    string
	dates  []string
	prices [][]float64 // by close, with the last price carried through a gap
	config backtest.Config
	label  string
	sides  engine.Exposure
}

var assets = []string{"A", "B", "C", "D", "E"}

func (s *study) write(name string, lines ...string) string {
	path := filepath.Join(s.dir, name)
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
		s.Fatal(err)
	}
	return path
}

// drawMarket lets all but the first three assets list late, halt and delist.
func (s *study) drawMarket(random *rand.Rand) {
	heading := "date," + strings.Join(assets, ",")
	prices, volumes := []string{heading}, []string{heading}
	last, missing := slices.Repeat([]float64{50}, len(assets)), []bool{3: false, 4: random.IntN(2) == 0}
	for day := time.Date(2024, 1, 15, 0, 0, 0, 0, time.UTC); len(s.dates) < 30; day = day.AddDate(0, 0, 1) {
		if day.Weekday() == time.Saturday || day.Weekday() == time.Sunday {
			continue
		}
		date := day.Format(time.DateOnly)
		row := date
		for i := range assets {
			if i >= 3 && len(s.dates) > 0 && random.IntN(6) == 0 || len(s.dates) == 6 && missing[i] {
				missing[i] = !missing[i]
			}
			row += ","
			if !missing[i] {
				last[i] = math.Round(100*last[i]*math.Exp(0.02*random.NormFloat64())) / 100
				row += fmt.Sprint(last[i])
			}
		}
		s.dates, s.prices = append(s.dates, date), append(s.prices, slices.Clone(last))
		prices, volumes = append(prices, row), append(volumes, date+strings.Repeat(",1e10", len(assets)))
	}
	s.config.Data, s.config.DelistAfter = []string{s.write("prices.csv", prices...)}, 3
	s.config.Volumes = s.write("volumes.csv", volumes...)
}

func (s *study) drawTerms(random *rand.Rand) {
	c, often := &s.config, func() bool { return random.IntN(3) == 0 }
	c.Rebalance, _ = engine.ParseSchedule([]string{"1", "1", "3", "weekly", "week-end", "month-end"}[random.IntN(6)])
	c.Delay, c.Cash = []int{0, 0, 1, 2}[random.IntN(4)], often()
	sometimes := func(x float64) float64 { return []float64{0, 0, x}[random.IntN(3)] }
	c.Fee, c.MaxWeight, c.RiskFree.Rate = sometimes(0.002), sometimes(0.4), sometimes(0.2)
	c.Band, c.MaxTurnover = sometimes(0.05), sometimes(0.15)
	if often() {
		c.Impact, c.AUM = 1, capital
	} else {
		c.Volumes = ""
	}
	if often() {
		c.ScoreFrom = s.dates[8+random.IntN(4)]
	}
	if often() {
		c.Groups = s.write("groups.csv", "asset,group", "A,one", "B,one")
		c.Limits = s.write("limits.csv", "name,min,max", "one,10%,70%", "C,5%,")
	}
	if often() {
		c.Members = s.write("members.csv", "asset,from,to", "A,2000-01-01,", "B,2000-01-01,", "C,2000-01-01,",
			"D,2000-01-01,"+s.dates[10+random.IntN(10)], "E,"+s.dates[random.IntN(6)]+",")
	}
}

// drawLeverage leaves half the studies long-only. The others are 130/30, neutral, levered, net short or half invested.
func (s *study) drawLeverage(random *rand.Rand) {
	s.sides = engine.LongOnly
	if random.IntN(2) == 0 {
		return
	}
	exposures := []engine.Exposure{{Long: 1.3, Short: 0.3}, {Long: 1, Short: 1}, {Long: 2}, {Long: 0.5, Short: 0.8}, {Long: 0.5}}
	s.sides = exposures[random.IntN(len(exposures))]
	c := &s.config
	c.Long, c.Short = new(s.sides.Long), s.sides.Short
	c.MaxWeight *= max(s.sides.Long, 1)
	if c.Limits != "" { // A and B have no minimum, so that there is always something to sell short
		capped := "one"
		if s.sides.Long > 1 { // the group would leave too little room
			capped = "A"
		}
		c.Limits = s.write("limits.csv", "name,min,max", capped+",,70%", "C,5%,")
	}
	c.MarginSpread = []float64{0, 0.3}[random.IntN(2)]
	if c.Short == 0 {
		return
	}
	switch random.IntN(3) {
	case 0:
		c.BorrowFee.Rate = 0.15
	case 1:
		c.BorrowFee.File = s.write("borrow.csv", "asset,rate", "A,10%", "B,0", "C,50%", "D,20%", "E,5%")
	}
}

// fixedWeights returns weights of the study's exposure for A, B, C and D: 75% and 25% of the long side in the first two
// of some assets, and the short side in the third.
func (s *study) fixedWeights(order []int) []string {
	weights := []string{"0", "0", "0", "0"}
	for k, weight := range []float64{0.75 * s.sides.Long, 0.25 * s.sides.Long, 0 - s.sides.Short} {
		weights[order[k]] = strconv.FormatFloat(weight, 'g', 12, 64)
	}
	return weights
}

func (s *study) drawStrategy(random *rand.Rand) {
	w := s.fixedWeights([]int{0, 2, 1})
	specs := []string{
		"crp:weights=A=" + w[0] + "/B=" + w[1] + "/C=" + w[2], "olmar:window=3", "eg:eta=20", "ons", "momentum:window=3:k=2",
		"vol-target(pamr):window=5", "hedge(olmar,mine)", "hold(mine,pamr)", "mine", "mine", "mine",
		"top(score):n=2", "top(score):n=2:buffer=1", "rank(learn(score,past-return:window=3:skip=0))", "hedge(top(-score),olmar)",
		"vol-target(rank(blend(score,past-volatility:window=3))):window=5",
		"optimize(score):window=4:ic=0.3", "hold(optimize(score):window=5,pamr)",
	}
	if !s.sides.IsNeutral() { // where these would hold nothing
		specs = append(specs, "bah", "market", "crp", "min-variance:window=5", "hold(bah,pamr)", "hold(mine,crp)")
	}
	s.label = specs[random.IntN(len(specs))]
	s.config.Strategies = []string{s.label}
	if strings.Contains(s.label, "score") {
		s.drawScores(random)
	}
	if !strings.Contains(s.label, "mine") {
		return
	}
	rows := []string{"date,A,B,C,D"}
	for at := random.IntN(4); at < len(s.dates); at += 1 + random.IntN(8) {
		rows = append(rows, s.dates[at]+","+strings.Join(s.fixedWeights(random.Perm(4)), ","))
	}
	s.config.Weights = []string{s.write("mine.csv", rows...)}
}

// drawScores gives the first three assets distinct scores, and the others scores with ties and gaps.
func (s *study) drawScores(random *rand.Rand) {
	rows := []string{"date," + strings.Join(assets, ",")}
	for _, date := range s.dates[random.IntN(4):] {
		order, other := random.Perm(3), func() string { return []string{"", "1", "5"}[random.IntN(3)] }
		rows = append(rows, fmt.Sprintf("%s,%d,%d,%d,%s,%s", date, order[0], order[1], order[2], other(), other()))
	}
	s.config.Signal = []string{s.write("score.csv", rows...)}
}

const capital = 1e8

func drawStudy(t *rapid.T, dir string) *study {
	seed := rapid.Uint64().Draw(t, "seed")
	s, random := &study{T: t, dir: dir}, rand.New(rand.NewPCG(seed, 0))
	s.config = backtest.Config{Out: filepath.Join(dir, "out"), Quiet: true, Format: []reports.Format{reports.CSV}}
	s.drawMarket(random)
	s.drawTerms(random)
	s.drawLeverage(random)
	s.drawStrategy(random)
	c := s.config
	t.Logf("%s, every %v, delay %d, cash %v, fee %v, cap %v, band %v, turnover %v, rate %v, impact %v, from %q, limits %v, members %v",
		s.label, c.Rebalance, c.Delay, c.Cash, c.Fee, c.MaxWeight, c.Band, c.MaxTurnover, c.RiskFree.Rate, c.Impact, c.ScoreFrom,
		c.Limits != "", c.Members != "")
	t.Logf("exposure %+v, borrow fee %v, margin spread %v", s.sides, c.BorrowFee, c.MarginSpread)
	return s
}

// run returns the result and the outcome of the study's strategy.
func (s *study) run(c backtest.Config) (*backtest.Result, *engine.Outcome) {
	result, err := backtest.Run(s.Context(), c)
	if err != nil {
		s.Fatal(err)
	}
	return result, result.Outcomes[slices.IndexFunc(result.Outcomes, func(o *engine.Outcome) bool { return o.Label == s.label })]
}

func (s *study) requireNear(what string, got, want, tolerance float64) {
	if !(math.Abs(got-want) <= tolerance) {
		s.Fatalf("%s is %v, and in the run %v", what, got, want)
	}
}

func checkStudies(t *testing.T, check func(*study)) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) { check(drawStudy(t, dir)) })
}

func TestASweepsRowIsTheRuns(t *testing.T) {
	checkStudies(t, func(s *study) {
		result, outcome := s.run(s.config)
		sweep, err := backtest.Sweep(s.Context(), s.config)
		if err != nil {
			s.Fatal(err)
		}
		s.requireNear("the log wealth", sweep.Scores[0].LogWealth, outcome.LogWealth, 0)
		s.requireNear("that of bcrp", sweep.Hindsight.LogWealth, result.Hindsight().LogWealth, 1e-10)
	})
}

func TestAWalkForwardOfOneSettingIsTheRun(t *testing.T) {
	checkStudies(t, func(s *study) {
		c := s.config
		c.Train, c.Test = research.Length{Count: 5}, research.Length{Count: 4}
		sweep, err := backtest.Sweep(s.Context(), c)
		if err != nil {
			s.Fatal(err)
		}
		c = s.config
		c.ScoreFrom = s.dates[sweep.WalkForward.Opening+1]
		_, outcome := s.run(c)
		s.requireNear("the log wealth", sweep.WalkForward.Account.LogWealth, outcome.LogWealth, 1e-12)
	})
}

func TestOnePeriodLateIsTheRunWithMoreDelay(t *testing.T) {
	checkStudies(t, func(s *study) {
		result, _ := s.run(s.config)
		s.config.Delay++
		later, _ := s.run(s.config)
		for i, o := range result.Outcomes {
			choosesAnew := o.Label == engine.BCRPLabel || o.Label == engine.BestStockLabel
			if !choosesAnew && o.Label == later.Outcomes[i].Label {
				s.requireNear(o.Label+" one period late", o.Detail.LateLogWealth, later.Outcomes[i].LogWealth, 1e-9)
			}
		}
	})
}

func TestAStrategyThatReactsToCostsIsRunAgain(t *testing.T) {
	checkStudies(t, func(s *study) {
		s.drawScores(rand.New(rand.NewPCG(1, 1)))
		s.label = rapid.SampledFrom([]string{"tco", "optimize(score):window=4:ic=0.3", "vol-target(tco):window=5"}).Draw(s.T, "spec")
		s.config.Strategies, s.config.Weights = []string{s.label}, nil
		_, outcome := s.run(s.config)
		check := func(what string, c backtest.Config, logWealth float64) {
			if !math.IsNaN(logWealth) {
				_, other := s.run(c)
				s.requireNear(what, logWealth, other.LogWealth, 1e-12)
			}
		}
		for _, level := range []int{0, 5} {
			c := s.config
			c.Fee = record.FeeLevels()[level]
			s.requireNear("a figure that is needed", 0*outcome.Detail.FeeLogWealth[level], 0, 0)
			check("the log wealth at another fee", c, outcome.Detail.FeeLogWealth[level])
		}
		for i := 1; outcome.Detail.Capacity != nil && i < len(record.Sizes(capital)); i += 2 {
			c := s.config
			c.AUM = record.Sizes(capital)[i]
			if outcome.Detail.Reaction == record.ToAllCosts {
				check("the log wealth at another size", c, outcome.Detail.Capacity.LogWealth[i])
			}
		}
	})
}

func TestHoldEndsAtTheMeanOfItsExperts(t *testing.T) {
	checkStudies(t, func(s *study) {
		c := s.config
		c.Fee, c.Impact, c.AUM, c.Volumes, c.Delay = 0, 0, 0, "", 0
		c.MarginSpread, c.BorrowFee = 0, backtest.BorrowFee{} // on which the mix saves, where its parts offset each other
		c.MaxWeight, c.Groups, c.Limits = 0, "", ""           // which the mix must meet although one of its parts has drifted
		c.Strategies = []string{s.label, "wmamr", "hold(" + s.label + ",wmamr)"}
		result, _ := s.run(c)
		wealth := func(i int) float64 { return math.Exp(result.Outcomes[i].LogWealth) }
		s.requireNear("the mean", (wealth(0)+wealth(1))/2, wealth(2), 1e-9)
	})
}

func TestCashChangesNothingForThoseThatNeverSeeIt(t *testing.T) {
	checkStudies(t, func(s *study) {
		specs := []string{"momentum:window=3"}
		if !s.sides.IsNeutral() {
			specs = append(specs, "bah", "market", "hrp:window=5", "vol-target(risk-parity):window=5")
		}
		if s.sides == engine.LongOnly { // with leverage, cash frees its net exposure
			specs = append(specs, "min-variance:window=5")
		}
		s.label, s.config.Strategies, s.config.Cash = specs[0], specs, false
		without, _ := s.run(s.config)
		s.config.Cash = true
		with, _ := s.run(s.config)
		for i, o := range with.Outcomes[:len(specs)] {
			s.requireNear(o.Label+" with cash", o.LogWealth, without.Outcomes[i].LogWealth, 1e-10)
		}
	})
}

// A book is the shares and the cash that a user has come to.
type book struct {
	shares map[string]float64
	cash   float64
}

func (s *study) worth(b book, at int) float64 {
	worth := b.cash
	for i, name := range assets {
		worth += b.shares[name] * s.prices[at][i]
	}
	return worth
}

// finance returns a book's cash after the period that starts at a close, in which cash grows by some factor.
func (s *study) finance(b book, rules engine.Rules, at int, growth float64) float64 {
	daily := func(yearly float64) float64 { return math.Pow(1+yearly, 1.0/252) - 1 }
	cash := b.cash*growth + min(b.cash, 0)*daily(rules.MarginSpread)
	for i, fee := range rules.BorrowFees(assets) {
		cash += min(b.shares[assets[i]], 0) * s.prices[at][i] * daily(fee)
	}
	return cash
}

func (s *study) number(text string) float64 {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		s.Fatal(err)
	}
	return x
}

// tradesByDate runs the study with capital, and returns its rows of trades.csv:
// strategy, date, asset, shares, price, value, fee, cash.
func (s *study) tradesByDate() (*backtest.Result, *engine.Outcome, map[string][][]string) {
	c := s.config
	c.Capital, c.Lot = new(decimal.NewFromInt(capital)), decimal.New(1, -3)
	result, outcome := s.run(c)
	text, err := os.ReadFile(filepath.Join(c.Out, "trades.csv"))
	if err != nil {
		s.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		s.Fatal(err)
	}
	byDate := map[string][][]string{}
	for _, row := range rows {
		if row[0] == s.label {
			byDate[row[1]] = append(byDate[row[1]], row)
		}
	}
	return result, outcome, byDate
}

func TestTradesAndNextFollowTheRun(t *testing.T) {
	checkStudies(t, func(s *study) {
		result, outcome, trades := s.tradesByDate()
		m, opening := result.Market, result.Rules.ScoreFrom
		interest, err := m.CashRelatives(s.config.RiskFree.Rate)
		if err != nil {
			s.Fatal(err)
		}
		// The user's cash earns and pays each day, and trades.csv books that with the next trade.
		b, wealth, cashShares := book{map[string]float64{}, capital}, capital, 0.0
		for at := opening; at < m.Periods(); at++ {
			before := book{maps.Clone(b.shares), b.cash}
			for _, row := range trades[s.dates[at]] {
				if row[2] == "CASH" {
					cashShares += s.number(row[3])
				} else {
					b.shares[row[2]] += s.number(row[3])
				}
				b.cash = s.number(row[7])
			}
			if trades[s.dates[at]] != nil && cashShares != 0 {
				b.cash += cashShares * m.Price(at, len(m.Assets)-1)
			}
			if at > opening+1 && at > 7 {
				s.checkNext(result, at, before, b)
			}
			b.cash = s.finance(b, result.Rules, at, interest[at])
			wealth *= outcome.Growth[at-opening]
			s.requireNear("the worth of trades.csv on "+s.dates[at+1], s.worth(b, at+1), wealth, 1e-6*capital)
		}
	})
}

// checkNext holds the orders of next at a close, for the book before, to those of trades.csv.
func (s *study) checkNext(result *backtest.Result, at int, before, after book) {
	holdings := []string{"asset,shares"}
	for _, name := range assets {
		holdings = append(holdings, name+","+decimal.NewFromFloat(before.shares[name]).StringFixed(3))
	}
	for _, a := range result.Market.Absences {
		if a.Gone == at && a.Gone < a.Until && math.Abs(before.shares[result.Market.Assets[a.Asset]]) > 1e-4 {
			return // the run closes a delisted holding at its last price, for which no real order can be placed
		}
	}
	c := s.config
	c.Out, c.To, c.Due, c.Holdings = "", s.dates[at], true, s.write("holdings.csv", holdings...)
	c.Capital, c.Lot = new(decimal.NewFromFloat(before.cash).Round(2)), decimal.New(1, -3)
	next, err := backtest.Next(s.Context(), c)
	if err != nil {
		s.Fatal(err)
	}
	for column, name := range next.Market.Assets {
		if name != "CASH" {
			price := s.prices[at][slices.Index(assets, name)]
			what := fmt.Sprintf("%q: the position in %s", next.Lines(), name)
			s.requireNear(what, next.Account.Shares(column).InexactFloat64()*price, after.shares[name]*price, 1e-5*capital)
		}
	}
}
