package engine_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// A mandate is a world's limits, members and impact, by the written rules. The zero value has none.
type mandate struct {
	maxWeight, band, maxTurnover float64
	stays                        []engine.Membership
	impact, aum                  float64
	volumes                      [][]float64 // by asset
}

func drawMandate(t *rapid.T) world {
	w := drawWorld(t, 6)
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "mandate"), 0))
	sometimes := func(x float64) float64 { return x * float64(random.IntN(2)) }
	w.band, w.maxTurnover, w.impact, w.aum = sometimes(0.3*random.Float64()), sometimes(0.3*random.Float64()), sometimes(random.Float64()), 1e4
	if random.IntN(2) == 0 { // the first asset always has a price, and stands for cash
		w.maxWeight = 0.1 + 0.5*random.Float64()
	}
	hasMembers := random.IntN(2) == 0
	for i, name := range letters(len(w.fees)) {
		volumes := make([]float64, len(w.prices))
		for now := random.IntN(3) * min(i, 1); now < len(volumes); now++ {
			volumes[now] = []float64{1e5 * random.ExpFloat64(), 1e5, 0, math.NaN()}[random.IntN(2+2*min(i, 1))]
		}
		volumes[len(volumes)-1] = 1e5
		w.volumes = append(w.volumes, volumes)
		for from := random.IntN(3) * min(i, 1); hasMembers && from < len(w.prices) && i > 0; from += 25 {
			w.stays = append(w.stays, engine.Membership{Asset: name, From: from, To: from + 1 + random.IntN(24)})
		}
	}
	if hasMembers {
		w.stays = append(w.stays, engine.Membership{Asset: "A", To: math.MaxInt})
	}
	return w
}

func (w world) addTo(m *data.Market, rules *engine.Rules) {
	rules.Band, rules.MaxTurnover, rules.Impact, rules.AUM = w.band, w.maxTurnover, w.impact, w.aum
	for _, name := range m.Assets {
		if w.maxWeight > 0 && name != "A" {
			rules.Limits = append(rules.Limits, engine.Limit{Name: name, Assets: []string{name}, Max: w.maxWeight})
		}
		if w.impact > 0 {
			m.Volumes = append(m.Volumes, data.Series{Values: w.volumes[name[0]-'A']})
		}
	}
	rules.Members = slices.DeleteFunc(slices.Clone(w.stays), func(s engine.Membership) bool { return !slices.Contains(m.Assets, s.Asset) })
}

func (w world) isMember(i, now int) bool {
	return w.stays == nil || slices.ContainsFunc(w.stays, func(s engine.Membership) bool { return int(s.Asset[0]-'A') == i && s.From <= now && now < s.To })
}

func (w world) firstPrice(i int) int {
	return slices.IndexFunc(w.prices, func(row []float64) bool { return row[i] > 0 })
}

func (w world) volume(i, now int) float64 {
	known := slices.DeleteFunc(slices.Clone(w.volumes[i][max(now-20, w.firstPrice(i)):now+1]), math.IsNaN)
	return floats.Sum(known) / float64(len(known))
}

func (w world) hasVolume(i, now int) bool { return w.impact == 0 || w.volume(i, now) > 0 }

func (w world) volatility(i, now int) float64 {
	first, squares := w.firstPrice(i), 0.0
	if now-first < 20 {
		return 0.3 / math.Sqrt(252)
	}
	last, missed := w.prices[first][i], 0
	for _, row := range w.prices[first+1 : now+1] {
		if missed++; math.IsNaN(row[i]) {
			continue
		}
		if last > 0 && (w.delistAfter == 0 || missed <= w.delistAfter) { // or it is a new listing
			change := row[i]/last - 1
			squares += change * change
		}
		last, missed = row[i], 0
	}
	return math.Sqrt(squares / float64(now-first))
}

func (a *account) cost(i int, value float64) float64 {
	if a.impact == 0 || value == 0 || !a.hasVolume(i, a.now) {
		return a.fees[i] * value
	}
	return a.fees[i]*value + a.impact*a.volatility(i, a.now)*math.Sqrt(a.aum*value/a.volume(i, a.now))*value
}

// capped finds by bisection the level at which the free assets' weights, less that and clipped, make a total.
func (w world) capped(target []float64, free func(int) bool, total float64) []float64 {
	weights, low, high := make([]float64, len(target)), -2.0, 2.0
	for range 100 {
		for i, weight := range target {
			if free(i) {
				weights[i] = min(max(weight-(low+high)/2, 0), max(w.maxWeight, float64(1-i)))
			}
		}
		if floats.Sum(weights) > total {
			low = (low + high) / 2
		} else {
			high = (low + high) / 2
		}
	}
	for i := range weights {
		if weights[i] < 1e-14 {
			weights[i] = 0
		}
	}
	return weights
}

func (w world) project(target []float64, listed []bool) []float64 {
	if w.maxWeight == 0 || floats.Sum(target) == 0 {
		return target
	}
	return w.capped(floats.ScaleTo(make([]float64, len(target)), 1/floats.Sum(target), target), func(i int) bool { return listed[i] }, 1)
}

// constrain takes the tradable assets' shares of what is not frozen, and returns them again, or nil for no trade.
func (a *account) constrain(wanted []float64, wealth float64, sold bool) []float64 {
	held, free := make([]float64, len(wanted)), 1.0
	for i := range held {
		if value := a.shares[i] * a.last[i] / wealth; a.tradable(i) {
			held[i] = value
		} else {
			free -= value
		}
	}
	if wealth == 0 || free < 1e-12 {
		return wanted
	}
	floats.Scale(free, wanted)
	if a.maxWeight > 0 {
		wanted = a.capped(wanted, a.tradable, free)
	}
	if a.invested {
		if !sold && a.band > 0 && floats.Distance(wanted, held, math.Inf(1)) <= a.band {
			return nil
		}
		if turnover := (floats.Distance(wanted, held, 1) + free - floats.Sum(held)) / 2; a.maxTurnover > 0 && turnover > a.maxTurnover {
			floats.AddScaledTo(wanted, held, a.maxTurnover/turnover, floats.SubTo(wanted, wanted, held))
		}
	}
	floats.Scale(1/floats.Sum(wanted), wanted)
	return wanted
}

func TestMandatesAgreeWithCountingShares(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawMandate(t)
		outcome := w.run(t)
		check := func(name string, logWealth float64, other world) {
			if wealth, _ := other.simulate(); !(math.Abs(math.Exp(logWealth)-wealth[len(wealth)-1]) < 1e-9*(1+math.Exp(logWealth))) {
				t.Fatalf("%s: wealth is %v, and by shares %v, in %+v", name, math.Exp(logWealth), wealth[len(wealth)-1], other)
			}
		}
		check("the account", outcome.LogWealth, w)
		late, costly, larger := w, w, w
		late.delay, costly.fees, larger.aum = w.delay+1, slices.Repeat([]float64{0.005}, len(w.fees)), 5*w.aum
		check("late", outcome.Detail.LateLogWealth, late)
		check("at 50 bp", outcome.Detail.FeeLogWealth[slices.Index(engine.FeeLevels(), 0.005)], costly)
		if w.impact > 0 {
			check("larger", outcome.Detail.Capacity.LogWealth[slices.Index(engine.Rules{AUM: w.aum}.Sizes(), larger.aum)], larger)
		}
	})
}

func TestBCRPUnderAMandateIsNeverBelowEqualWeights(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, rules := drawMandate(t).market(t)
		result, err := engine.Run(context.Background(), m, nil, engine.Options{Rules: rules})
		if err != nil {
			t.Fatal(err)
		}
		if best := result.Hindsight().LogWealth; result.EqualWeights.LogWealth > best+1e-10 {
			t.Fatalf("crp ends at %v, and %+v at %v", result.EqualWeights.LogWealth, result.BCRP, best)
		}
	})
}

func TestImpactByHand(t *testing.T) {
	m := twoAssets(t, data.Prices, 10, 10, 10, 10)
	m.Volumes = slices.Repeat([]data.Series{{Values: []float64{4e6, 4e6}}}, 2)
	// With sigma = 0.3/sqrt(252), this B makes mu = 1 - 2 × 0.01 × mu/2 - 2 c (mu/2)^1.5 have the root 0.72.
	c := (1 - 0.72*1.01) / (2 * 0.216)
	rules := engine.Rules{Fee: 0.01, AUM: 1e6, Impact: c / 0.5 / (0.3 / math.Sqrt(252))}
	o := run(t, m, "crp", engine.Options{Rules: rules}).Outcomes[0]
	requireNear(t, "wealth", math.Exp(o.LogWealth), 0.72)
	requireNear(t, "fees", math.Exp(o.Detail.LogFeesPaid), 0.0072)
	requireNear(t, "impact", o.Detail.Capacity.ImpactPaid, 1-0.72-0.0072)
	requireNear(t, "participation", o.Detail.Capacity.MaxParticipation, 0.36/4)
	requireNear(t, "without impact", o.Detail.Capacity.LogWealth[0], -math.Log(1.01))
}

func TestASaleThatCostsMoreThanItFetchesIsRuin(t *testing.T) {
	m := twoAssets(t, data.Prices, 10, 10, 20, 10, 20, 10)
	m.Volumes = []data.Series{{Values: []float64{1e12, 0, 0}}, {Values: []float64{1e12, 0, 0}}}
	m.Relatives[0] = 1e12
	o := run(t, m, "crp", engine.Options{Rules: engine.Rules{AUM: 1e6, Impact: 1}}).Outcomes[0]
	requireNear(t, "log wealth", o.LogWealth, math.Inf(-1))
	if figures := fmt.Sprint(o.Detail.Contributions, o.Detail.Capacity); strings.Contains(figures, "NaN") {
		t.Error(figures)
	}
}

func TestLearnersKeepTheirBoundsWithinLimits(t *testing.T) {
	result := run(t, generate(t, "regimes", 8, 600), "ogd:scale=30,ftrl:scale=30,eg:eta=5", engine.Options{Rules: engine.Rules{MaxWeight: 0.2}})
	if slices.Max(result.BCRP.Weights) > 0.2+1e-12 || !result.BCRP.Certified || result.BCRP.Gap > 1e-9 {
		t.Errorf("the BCRP is %+v", result.BCRP)
	}
	for i, o := range result.Outcomes[:3] {
		if descends := i < 2; descends != (o.RegretBound >= result.Hindsight().LogWealth-o.LogWealth) || o.Detail.Bindings[0].Share == 0 {
			t.Errorf("%s has the bound %v, and %v", o.Label, o.RegretBound, o.Detail.Bindings)
		}
	}
}

func TestANewMemberHasAPast(t *testing.T) {
	m := generate(t, "gbm", 3, 100)
	whole := run(t, m, "inverse-volatility:window=20", engine.Options{}).Outcomes[0]
	members := []engine.Membership{{Asset: m.Assets[0], To: 101}, {Asset: m.Assets[1], To: 101}, {Asset: m.Assets[2], From: 50, To: 101}}
	joined := run(t, m, "inverse-volatility:window=20", engine.Options{Rules: engine.Rules{Members: members}}).Outcomes[0]
	if !floats.EqualApprox(joined.Growth[51:], whole.Growth[51:], 1e-14) {
		t.Error("it waited for a full window after joining")
	}
}

func TestLimitsThatCannotBeMetAreRefused(t *testing.T) {
	m := twoAssets(t, data.Prices, 10, math.NaN(), 10, 10, 10, 10)
	group := func(least, most float64) []engine.Limit {
		return []engine.Limit{{Name: "late", Assets: []string{"B"}, Min: least, Max: most}}
	}
	for want, rules := range map[string]engine.Rules{
		"at close 0 the limits let the 1 listed assets hold only 60%": {MaxWeight: 0.6},
		`at close 0 the group "late" cannot`:                          {Limits: group(0.1, 1)},
		"at close 1 the least weights add up to 120%": {Limits: []engine.Limit{
			{Name: "A", Assets: []string{"A"}, Min: 0.6, Max: 1}, {Name: "B", Assets: []string{"B"}, Min: 0.6, Max: 1},
		}},
		"only one":             {Limits: append(group(0, 0.5), group(0, 0.6)...)},
		"no such asset":        {Members: []engine.Membership{{Asset: "Z"}}},
		"at close 0 no member": {Members: []engine.Membership{{Asset: "B", To: 9}}},
		"needs volumes":        {Impact: 1, AUM: 1},
	} {
		if _, err := engine.NewSimulator(m, rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}
