package reports

import (
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

// says checks that a text holds each phrase, or lacks it if it starts with !.
func says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	text = strings.Join(strings.Fields(text), " ")
	for _, phrase := range phrases {
		if words, banned := strings.CutPrefix(phrase, "!"); strings.Contains(text, words) == banned {
			t.Errorf("want %q in:\n%s", phrase, text)
		}
	}
}

func TestVerdictsOfRuns(t *testing.T) {
	seesaw, trend, wipeout := relatives(pair, 1, 2, 1, 0.5), relatives(pair, 1, 2, 1, 2), relatives(pair, 1, 2, 0, 0)
	withFee := func(fee float64) engine.Options { return engine.Options{Rules: engine.Rules{Fee: fee}} }
	for name, c := range map[string]struct {
		result *engine.Result
		want   []string
	}{
		"a lead":               {play(t, seesaw, "crp", engine.Options{}), []string{"crp turned 1 into 1.125, against 1.000 for bah.", "not tested for luck", "crp learns nothing"}},
		"an asset":             {play(t, seesaw, "crp,bah", engine.Options{Benchmark: "B"}), []string{"crp ended highest and turned 1 into 1.125, against 1.000 for B."}},
		"part of it":           {play(t, seesaw, "olmar:window=2:eps=10", engine.Options{Benchmark: "B"}), []string{"crp, which learns nothing, has"}},
		"a loser":              {play(t, trend, "crp", engine.Options{}), []string{"No strategy beat bah: crp turned 1 into 2.250, behind bah at 2.500.", "!lead", "!luck"}},
		"losers":               {play(t, trend, "crp,pamr", withFee(0.01)), []string{"No strategy beat bah. The closest, crp, turned", "Even without fees they have no lead", "50 bp in place of the run's"}},
		"ties":                 {play(t, relatives(pair, 1, 1), "bah,crp,ogd", engine.Options{}), []string{"No strategy beat bah: crp and 1 other turned 1 into 1.000, as did bah."}},
		"by a hair":            {play(t, relatives(pair, 1, 1.002, 1, 1/1.002), "crp", engine.Options{}), []string{"1.000001, against 1.000000 for bah"}},
		"all ruined":           {play(t, wipeout, "crp,ogd", engine.Options{}), []string{"Every strategy lost everything, as did bah."}},
		"the benchmark ruined": {play(t, relatives(pair, 1, 0), "crp", engine.Options{Benchmark: "B"}), []string{"crp turned 1 into 0.5000, while B lost everything.", "cannot be tested"}},
		"a smaller loss":       {play(t, relatives(pair, 1, 0.5), "crp", engine.Options{Benchmark: "B"}), []string{"crp lost money, though less than B did.", "!luck"}},
		"past the break-even":  {play(t, relatives(pair, 1, 1.02, 1, 1/1.02), "crp", withFee(0.03)), []string{"No strategy beat bah", "but that lead is gone at", "the run pays 300 bp"}},
		"the benchmark alone":  {play(t, trend, "bah", engine.Options{}), []string{"bah turned 1 into 2.500. The targets"}},
		"terms": {
			play(t, seesaw, "crp", engine.Options{Rules: engine.Rules{Fee: 0.0007, Delay: 2, Schedule: engine.Every(5)}}),
			[]string{"2 assets over 2 periods. A fee of 7 bp on each buy and sell, trading every 5 periods, a delay of 2 periods."},
		},
	} {
		t.Run(name, func(t *testing.T) { says(t, printed(t, c.result, Style{}), c.want...) })
	}
}

func TestDifferentFiguresReadDifferently(t *testing.T) {
	for _, logWealth := range []float64{-2000, -20, 0, 3, 40, 2000} {
		if a, b := wealths(metrics.Exp(logWealth), metrics.Exp(logWealth+1e-8)); a == b {
			t.Errorf("both read %s", a)
		}
	}
	if got := []string{pValueText(50.0 / 1001), pValueText(0.2), pValueText(math.NaN())}; !slices.Equal(got, []string{"0.04995", "0.200", "-"}) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyACertifiedBCRPIsCalledSo(t *testing.T) {
	m := synthetic(t, "gbm", 3, 50)
	for fee, want := range map[float64][]string{0: {"Certified gap", `"bcrp_certified": true`}, 0.01: {"!Certified", "The best found", `"bcrp_certified": false, "bcrp_gap": null`}} {
		dir := written(t, Run{Result: play(t, m, "ogd", engine.Options{Rules: engine.Rules{Fee: fee}})}, HTML)
		page, _, _ := strings.Cut(readFile(t, dir, "report.html"), "<script")
		says(t, page+readFile(t, dir, "run.json"), want...)
	}
}

func TestAReferenceHasARowAndALineButIsNoStrategy(t *testing.T) {
	m := synthetic(t, "gbm", 3, 60)
	entries, err := strategies.Builtin().Entries("all")
	check(t, err)
	result, err := engine.Run(t.Context(), m, append(entries, engine.Reference("index", slices.Repeat([]float64{0.9}, 60))), engine.Options{Benchmark: "index"})
	check(t, err)
	says(t, printed(t, result, Style{}), "index (reference)", "as the best of "+text.Count(len(entries), "strategy"))
	p := openTab(startBrowser(t), t, written(t, Run{Result: result}, allFormats...), 1200)
	p.expect(`charts.filter((chart) => chart.series.some((line) => line.label == "index")).length`, "3")
	p.expect(`all("#weights option").some((option) => option.textContent == "index")`, "false")
	p.expect(`/NaN|undefined|Infinity/.test(document.body.innerText)`, "false")
}

func sweepText(t *testing.T, e research.Experiment, specs string, change func(*research.Result)) string {
	grid, err := strategies.Builtin().ParseGrid(specs)
	check(t, err)
	e.Validate = true
	s, err := e.Sweep(grid)
	check(t, err)
	part, err := s.Play(t.Context(), research.Whole(), nil)
	check(t, err)
	result, err := s.Combine(t.Context(), []*research.Part{part})
	check(t, err)
	if change != nil {
		change(result)
	}
	var b strings.Builder
	check(t, NewSweep(Sweep{Result: result, Experiment: e, Label: func(setting int) string {
		spec, _ := grid.At(setting)
		return spec.Label
	}}).Print(&b, Style{}))
	return b.String()
}

func TestVerdictsOfSweeps(t *testing.T) {
	type experiment = research.Experiment
	reverting := synthetic(t, "mean-reversion", 6, 1000)
	crashed := func(cells ...float64) *data.Market {
		return relatives(pair, slices.Concat(slices.Repeat([]float64{1.01, 1, 1, 1.02}, 20), cells)...)
	}
	calmar, err := research.ParseRanking("calmar")
	check(t, err)
	for name, c := range map[string]struct {
		experiment
		change func(*research.Result)
		want   []string
	}{
		"a true lead": {experiment{Market: reverting}, nil, []string{"the best of 3 settings by Sharpe ratio, turned 1 into", "for bah. Its lead is more than luck", "crp, which learns nothing"}},
		"a loser":     {experiment{Market: reverting, Rules: engine.Rules{Fee: 0.01}}, nil, []string{"behind bah at", "No setting beat bah.", "!luck", "!p-value"}},
		"by Calmar":   {experiment{Market: reverting, RankBy: calmar}, nil, []string{"settings by Calmar ratio", "The best setting by Sharpe ratio in one half", "so far by Sharpe ratio"}},
		"by wealth":   {experiment{Market: reverting, RankBy: research.ByWealth}, nil, []string{"settings by final wealth", "so far by final wealth"}},
		"format 1":    {experiment{Market: reverting, EarlierFormat: 1}, nil, []string{"Its lead in mean return is more than luck", "test leads in mean return, not in log return"}},
		"all ruined":  {experiment{Market: crashed(0, 0)}, nil, []string{"Every setting lost everything, as did bah.", "!luck"}},
		"the benchmark ruined": {
			experiment{Market: crashed(1, 1), Benchmark: engine.Reference("index", make([]float64, 41))}, nil,
			[]string{"while index lost everything", "cannot be tested", "!p-value", "index (reference)"},
		},
		"dissent": {
			experiment{Market: reverting}, func(r *research.Result) { r.Validation.PBO, r.WalkForward.Account = 0.6, r.Benchmark },
			[]string{"more than luck, but the probability of overfitting and the walk-forward disagree."},
		},
		"another's lead": {
			experiment{Market: reverting}, func(r *research.Result) { r.Validation.WinnerPValue = 0.4 },
			[]string{"could be luck", "Another setting passes", "!more than luck"},
		},
	} {
		t.Run(name, func(t *testing.T) { says(t, sweepText(t, c.experiment, "olmar:window=5..7", c.change), c.want...) })
	}
}
