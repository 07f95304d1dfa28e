package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// A world is a random market with rules and a scripted strategy.
type world struct {
	prices      [][]float64 // by close; NaN where there is none
	scores      [][]float64 // the strategy's target before it is normalised; nil for no trade
	fixed       []float64   // if not nil, weights that take the place of the scores
	fees        []float64
	every       int
	delay       int
	delistAfter int
	terms
}

// terms are the rest of the rules. The zero value has none.
type terms struct {
	opening           int
	riskFree          float64
	invested          []float64 // by close, the sum of the strategy's weights
	waits             bool      // the strategy has no starting weights
	least, most       []float64 // by asset
	groups            []group
	band, maxTurnover float64
	stays             []engine.Membership
	impact, aum       float64
	volumes           [][]float64 // by asset

	// With an exposure, shortScores are to the short book what scores are to the long one.
	exposure     *engine.Exposure
	shortScores  [][]float64
	borrowFees   []float64 // by asset
	marginSpread float64
}

type group struct {
	assets      []int
	least, most float64
}

// drawWorld's first asset always has a price.
func drawWorld(t *rapid.T, mostAssets int) world {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	n, closes := 1+random.IntN(mostAssets), 2+random.IntN(50)
	w := world{every: 1 + random.IntN(3), delay: random.IntN(3), delistAfter: random.IntN(4)}
	prices, missing, free := slices.Repeat([]float64{50}, n), make([]bool, n), random.IntN(4) == 0
	complete := random.IntN(4) == 0
	for i := range n {
		missing[i] = i > 0 && !complete && random.IntN(3) == 0
		w.fees = append(w.fees, 0)
		if !free {
			w.fees[i] = 0.05 * float64(random.IntN(4)) * random.Float64()
		}
	}
	for now := range closes {
		row, scores := make([]float64, n), make([]float64, n)
		for i := range row {
			prices[i] *= math.Exp(0.1 * random.NormFloat64())
			if i > 0 && !complete && random.IntN(8) == 0 {
				missing[i] = !missing[i]
			}
			if i > 0 && !complete && now > 0 && w.prices[now-1][i] > 0 && !missing[i] && random.IntN(60) == 0 {
				prices[i] = 0
			}
			row[i], scores[i] = prices[i], float64(random.IntN(3))*random.Float64()
			if missing[i] {
				row[i] = math.NaN()
			}
		}
		scores[0] += 0.01 * float64(random.IntN(2))
		if now > 0 && random.IntN(4) == 0 {
			scores = nil
		}
		w.prices, w.scores = append(w.prices, row), append(w.scores, scores)
	}
	return w
}

// withTerms adds each of the terms to about half of the worlds.
func (w world) withTerms(t *rapid.T) world {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "terms"), 0))
	sometimes := func(x float64) float64 { return x * float64(random.IntN(2)) }
	w.opening, w.riskFree, w.waits = random.IntN(2)*random.IntN(len(w.prices)-1), sometimes(2), random.IntN(2) == 0
	w.band, w.maxTurnover = sometimes(0.3*random.Float64()), sometimes(0.3*random.Float64())
	w.impact, w.aum = sometimes(random.Float64()), 1e4
	if random.IntN(2) == 0 {
		for range w.prices {
			w.invested = append(w.invested, []float64{0, 1, random.Float64(), random.Float64()}[random.IntN(4)])
		}
	}
	if random.IntN(3) == 0 { // it is silent for long, as a file of weights is
		for now := range w.scores {
			if random.IntN(5) > 0 {
				w.scores[now] = nil
			}
		}
	}
	if random.IntN(2) == 0 {
		w.drawLimits(random)
	}
	if random.IntN(2) == 0 {
		w.drawMembers(random)
	}
	for i := range w.fees {
		volumes := make([]float64, len(w.prices))
		for now := random.IntN(3) * min(i, 1); now < len(volumes); now++ {
			volumes[now] = []float64{1e5 * random.ExpFloat64(), 1e5, 0, math.NaN()}[random.IntN(2+2*min(i, 1))]
		}
		volumes[len(volumes)-1] = 1e5
		w.volumes = append(w.volumes, volumes)
	}
	return w
}

// withLeverage adds an exposure, which is often large enough for ruin, and the costs of borrowing.
func (w world) withLeverage(t *rapid.T) world {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "leverage"), 0))
	exposures := []engine.Exposure{
		{Long: 1.3, Short: 0.3}, {Long: 1, Short: 1}, {Long: 2}, {Long: 0.5}, {Long: 0.4, Short: 1},
		{Long: 9, Short: 2}, {Long: 6, Short: 6},
	}
	w.exposure = &exposures[random.IntN(len(exposures))]
	w.fees = floats.ScaleTo(make([]float64, len(w.fees)), min(1, 3/(w.exposure.Long+w.exposure.Short)), w.fees)
	w.marginSpread = 3 * float64(random.IntN(2))
	for range w.fees {
		w.borrowFees = append(w.borrowFees, 2*float64(random.IntN(3)))
	}
	for range w.prices {
		scores := make([]float64, len(w.fees))
		for i := range scores {
			scores[i] = float64(random.IntN(2)) * random.Float64()
		}
		w.shortScores = append(w.shortScores, scores)
	}
	if w.most != nil && w.exposure.Net() < 1 { // minimums would need a short side to match
		w.least = make([]float64, len(w.fees))
		w.groups = slices.DeleteFunc(slices.Clone(w.groups), func(g group) bool { return g.least > 0 })
	}
	return w
}

// drawLimits leaves the first asset room for all the wealth, so that some portfolio always meets them.
func (w *world) drawLimits(random *rand.Rand) {
	n := len(w.fees)
	w.least, w.most = make([]float64, n), slices.Repeat([]float64{0.1 + 0.5*random.Float64()}, n)
	w.most[0] = 1
	for i := range n {
		w.least[i] = []float64{0, 0, 0.03}[random.IntN(3)]
	}
	if n >= 4 && random.IntN(2) == 0 {
		w.groups = []group{{[]int{0, 1}, 0.4 * random.Float64(), 1}, {[]int{2, 3}, 0, 0.1 + 0.4*random.Float64()}}
	}
}

func (w *world) drawMembers(random *rand.Rand) {
	w.stays = []engine.Membership{{Asset: "A", To: math.MaxInt}}
	for _, name := range letters(len(w.fees))[1:] {
		for from := random.IntN(3); from < len(w.prices); from += 25 {
			w.stays = append(w.stays, engine.Membership{Asset: name, From: from, To: from + 1 + random.IntN(24)})
		}
	}
}

// target returns the strategy's weights over all the assets, or nil.
func (w world) target(now int, listed []bool) []float64 {
	target, count := slices.Clone(w.scores[now]), 0.0
	if w.fixed != nil {
		target = slices.Clone(w.fixed)
	}
	for i := range target {
		if listed[i] {
			count++
		} else {
			target[i] = 0
		}
	}
	if absent := 1 - floats.Sum(target); w.fixed != nil && absent > 1e-12 {
		for i := range target {
			if listed[i] {
				target[i] += absent / count
			}
		}
	}
	if floats.Sum(target) == 0 {
		return nil
	}
	floats.Scale(1/floats.Sum(target), target)
	if w.exposure != nil {
		short := slices.Clone(w.shortScores[now])
		for i := range short {
			if !listed[i] {
				short[i] = 0
			}
		}
		if floats.Sum(short) == 0 {
			short[0] = 1
		}
		floats.Scale(w.exposure.Long, target)
		floats.AddScaled(target, -w.exposure.Short/floats.Sum(short), short)
		for i, weight := range target {
			if math.Abs(weight) < 1e-12 {
				target[i] = 0
			}
		}
	}
	if w.invested != nil {
		floats.Scale(w.invested[now], target)
	}
	return target
}

// script plays a world's strategy in the engine.
type script struct {
	world
	universe *engine.Universe
}

func (s script) Traits() engine.Traits {
	return engine.Traits{HoldsCash: s.invested != nil, NoStartingWeights: s.waits}
}

func (script) Observe(*engine.Period) {}

func (s script) Target(c *engine.Close) (weights []float64, _ error) {
	listed := make([]bool, len(s.fees))
	for i := range s.universe.Size() {
		listed[s.universe.Name(i)[0]-'A'] = true
	}
	for column, weight := range s.target(c.Number, listed) {
		if listed[column] {
			weights = append(weights, weight)
		}
	}
	return weights, nil
}

func (w world) entry() engine.Entry {
	return engine.Entry{Label: "script", New: func(u *engine.Universe) (engine.Strategy, error) { return script{w, u}, nil }}
}

// market leaves out the assets that never have a price.
func (w world) market(t *rapid.T) (*data.Market, engine.Rules) {
	names := letters(len(w.fees))
	m, err := data.NewMarket(data.Values{Assets: names, Cells: slices.Concat(w.prices...), Kind: data.Prices}, w.delistAfter)
	if err != nil {
		t.Fatal(err)
	}
	rules := engine.Rules{
		AssetFees: map[string]float64{}, Schedule: engine.Every(w.every), Delay: w.delay, ScoreFrom: w.opening, RiskFree: w.riskFree,
		Band: w.band, MaxTurnover: w.maxTurnover, Impact: w.impact, AUM: w.aum,
		Exposure: w.exposure, MarginSpread: w.marginSpread, AssetBorrowFees: map[string]float64{},
	}
	for _, name := range m.Assets {
		i := name[0] - 'A'
		rules.AssetFees[name] = w.fees[i]
		if w.borrowFees != nil {
			rules.AssetBorrowFees[name] = w.borrowFees[i]
		}
		if w.most != nil {
			rules.Limits = append(rules.Limits, engine.Limit{Name: name, Assets: []string{name}, Min: w.least[i], Max: w.most[i]})
		}
		if w.impact > 0 {
			m.Volumes = append(m.Volumes, data.Series{Values: w.volumes[i]})
		}
	}
	for _, g := range w.groups {
		limit := engine.Limit{Name: "group", Min: g.least, Max: g.most}
		for _, i := range g.assets {
			if slices.Contains(m.Assets, names[i]) {
				limit.Assets = append(limit.Assets, names[i])
			}
		}
		rules.Limits = append(rules.Limits, limit)
	}
	rules.Members = slices.DeleteFunc(slices.Clone(w.stays), func(s engine.Membership) bool { return !slices.Contains(m.Assets, s.Asset) })
	return m, rules
}

func (w world) isMember(i, now int) bool {
	return w.stays == nil || slices.ContainsFunc(w.stays, func(s engine.Membership) bool {
		return int(s.Asset[0]-'A') == i && s.From <= now && now < s.To
	})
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
		missed++
		if math.IsNaN(row[i]) {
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
