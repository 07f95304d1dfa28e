package research

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/metrics"
)

// body is shard.bin. It is gob-encoded, so the names of its fields, at every depth, are the file format and must not
// change. It can hold every format version. Its types are all declared here, so that no change elsewhere alters the format.
type body struct {
	Part *storedPart
	// Only the first shard carries these.
	Market                   *storedMarket
	Reading                  *storedReading
	Benchmark, TestBenchmark *storedBenchmark // since version 2
	Command                  []string
}

type storedPart struct {
	Shard    struct{ Index, Count int }
	Scores   []storedScore
	Folds    []storedFolds
	Chance   []float64       // the bootstrap's maxima
	Picks    []storedPick    // since version 2
	Failures []storedFailure // since version 3
}

type storedFailure struct {
	Setting int
	Reason  string
}

type storedPick struct {
	Setting   int
	Criterion float64
}

type storedScore struct {
	Core                                                       storedCore
	LogWealth, Turnover, RegretBound, Skewness, Kurtosis, Lead float64
}

type storedCore struct{ CAGR, Volatility, Sharpe, Sortino, MaxDrawdown, Calmar float64 }

type storedFolds struct{ Sums, Squares [16]float32 }

type storedMarket struct {
	Assets []string
	Times  []time.Time
	// Relatives holds every cell in version 1. Since version 2 it leaves out the cells that are 1, such as those of an
	// absent asset. Skips[i] counts the cells left out just before Relatives[i], and its last element those at the end.
	Relatives      []float64
	Skips          []int
	Absences       []storedAbsence
	PeriodsPerYear float64
	ByCalendar     bool // since version 2, as are the rest
	FirstClose     int
	RiskFree       []float64
	Volumes        []storedSeries
	Signals        []storedSignal // since version 3, as are the groups
	Groups         []string
}

type storedSignal struct {
	Name string
	// Scores has just one series if the signal is the same for the whole market.
	Scores     []storedSeries
	Rows       []int
	MarketWide bool
}

type storedSeries struct {
	First  int
	Values []float64
}

type storedAbsence struct{ Asset, From, Gone, Until int }

type storedReading struct {
	Inputs                         []storedInput
	Layout, Column, Source, Extent string
	Kind                           int    // in version 1
	KindName                       string // since version 2
	Notes                          []string
	Inferred                       bool
}

type storedInput struct{ Name, SHA256 string }

type storedBenchmark struct {
	Label                string
	Hindsight, Reference bool
	Growth               []float64
	LogWealth, Turnover  float64
}

func convert[From, To any](from []From, one func(From) To) []To {
	to := slices.Grow([]To(nil), len(from))
	for _, element := range from {
		to = append(to, one(element))
	}
	return to
}

func newBody(e Experiment, p *Part) body {
	b := body{Part: &storedPart{
		Shard: p.Shard, Chance: p.Maxima, Folds: convert(p.Folds, func(f Folds) storedFolds { return storedFolds(f) }),
		Picks:    convert(p.Picks, func(p Pick) storedPick { return storedPick(p) }),
		Failures: convert(p.Failures, func(f Failure) storedFailure { return storedFailure(f) }),
		Scores: convert(p.Scores, func(s Score) storedScore {
			return storedScore{storedCore(s.Core), s.LogWealth, s.Turnover, s.RegretBound, s.Skewness, s.Kurtosis, s.Lead}
		}),
	}}
	if p.Shard.Index != 1 {
		return b
	}
	b.Market = storeMarket(e.Market)
	b.Command = e.Command
	b.Benchmark, b.TestBenchmark = storeBenchmark(p.Benchmark), storeBenchmark(p.TestBenchmark)
	if r := e.Reading; r != nil {
		b.Reading = &storedReading{
			Inputs: convert(r.Inputs, func(i data.Input) storedInput { return storedInput{i.Name, i.SHA256} }),
			Layout: r.Layout, Column: r.Column, Source: r.Source, Extent: r.Extent,
			KindName: r.Kind.String(), Notes: r.Notes, Inferred: r.Inferred,
		}
	}
	return b
}

func (b body) part() *Part {
	return &Part{
		Shard: b.Part.Shard, Maxima: b.Part.Chance, Benchmark: b.Benchmark.outcome(), TestBenchmark: b.TestBenchmark.outcome(),
		Picks:    convert(b.Part.Picks, func(p storedPick) Pick { return Pick(p) }),
		Folds:    convert(b.Part.Folds, func(f storedFolds) Folds { return Folds(f) }),
		Failures: convert(b.Part.Failures, func(f storedFailure) Failure { return Failure(f) }),
		Scores: convert(b.Part.Scores, func(s storedScore) Score {
			return Score{metrics.Core(s.Core), s.LogWealth, s.Turnover, s.RegretBound, s.Skewness, s.Kurtosis, s.Lead}
		}),
	}
}

func storeBenchmark(o *engine.Outcome) *storedBenchmark {
	if o == nil {
		return nil
	}
	return &storedBenchmark{o.Label, o.Hindsight, o.Reference, o.Growth, o.LogWealth, o.Turnover}
}

func (o *storedBenchmark) outcome() *engine.Outcome {
	if o == nil {
		return nil
	}
	return &engine.Outcome{
		Label: o.Label, Hindsight: o.Hindsight, Reference: o.Reference,
		Growth: o.Growth, LogWealth: o.LogWealth, Turnover: o.Turnover, RegretBound: math.NaN(),
	}
}

func storeMarket(m *data.Market) *storedMarket {
	s := &storedMarket{
		Assets: m.Assets, Times: m.Times, FirstClose: m.FirstClose,
		PeriodsPerYear: m.PeriodsPerYear, ByCalendar: m.ByCalendar, RiskFree: m.RiskFree,
		Signals: convert(m.Signals, storeSignal), Groups: m.Groups,
		Volumes:  convert(m.Volumes, func(v data.Series) storedSeries { return storedSeries(v) }),
		Absences: convert(m.Absences, func(a data.Absence) storedAbsence { return storedAbsence{a.Asset, a.From, a.Gone, a.Until} }),
	}
	moves := 0 // counted first, since appending to lists of unknown length would take several times their memory
	for row := range m.Rows() {
		for _, relative := range row {
			if relative != 1 {
				moves++
			}
		}
	}
	s.Relatives, s.Skips = make([]float64, 0, moves), make([]int, 1, moves+1)
	for row := range m.Rows() {
		for _, relative := range row {
			if relative == 1 {
				s.Skips[len(s.Skips)-1]++
			} else {
				s.Relatives = append(s.Relatives, relative)
				s.Skips = append(s.Skips, 0)
			}
		}
	}
	return s
}

func storeSignal(s data.Signal) storedSignal {
	if s.MarketWide {
		s.Scores = s.Scores[:1]
	}
	return storedSignal{s.Name, convert(s.Scores, func(v data.Series) storedSeries { return storedSeries(v) }), s.Rows, s.MarketWide}
}

func (s storedSignal) signal(assets int) data.Signal {
	scores := convert(s.Scores, func(v storedSeries) data.Series { return data.Series(v) })
	if s.MarketWide {
		scores = slices.Repeat(scores, assets)
	}
	return data.Signal{Name: s.Name, Scores: scores, Rows: s.Rows, MarketWide: s.MarketWide}
}

func (s *storedMarket) market() (*data.Market, error) {
	m := &data.Market{
		Assets: s.Assets, Times: s.Times, FirstClose: s.FirstClose, Relatives: s.Relatives,
		PeriodsPerYear: s.PeriodsPerYear, ByCalendar: s.ByCalendar, RiskFree: s.RiskFree,
		Volumes: convert(s.Volumes, func(v storedSeries) data.Series { return data.Series(v) }),
		Absences: convert(s.Absences, func(a storedAbsence) data.Absence {
			return data.Absence{Asset: a.Asset, From: a.From, Gone: a.Gone, Until: a.Until}
		}),
	}
	m.Groups, m.Signals = s.Groups, convert(s.Signals, func(stored storedSignal) data.Signal { return stored.signal(len(s.Assets)) })
	if s.Skips == nil {
		return m, nil
	}
	if len(s.Skips) != len(s.Relatives)+1 || slices.Min(s.Skips) < 0 {
		return nil, errors.New("the relatives and their places disagree")
	}
	cells := len(s.Relatives)
	for _, skip := range s.Skips {
		cells += skip
	}
	if len(s.Assets) == 0 || cells%len(s.Assets) != 0 {
		return nil, errors.New("the relatives and the assets disagree")
	}
	m.SetRelatives(cells/len(s.Assets), func(yield func(int, float64) bool) {
		at := -1
		for i, relative := range s.Relatives {
			at += s.Skips[i] + 1
			if !yield(at, relative) {
				return
			}
		}
	})
	return m, nil
}

func (s *storedReading) reading() (*data.Reading, error) {
	if s == nil {
		return nil, nil
	}
	kindsOfVersion1 := map[int]string{1: "prices", 2: "relatives", 3: "returns", 4: "percent", 5: "log-returns"}
	kind, err := data.ParseKind(cmp.Or(s.KindName, kindsOfVersion1[s.Kind]))
	return &data.Reading{
		Inputs: convert(s.Inputs, func(i storedInput) data.Input { return data.Input{Name: i.Name, SHA256: i.SHA256} }),
		Layout: s.Layout, Column: s.Column, Source: s.Source, Extent: s.Extent, Kind: kind, Notes: s.Notes, Inferred: s.Inferred,
	}, err
}
