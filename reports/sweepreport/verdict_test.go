package sweepreport

import (
	"slices"
	"strings"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/internal/reporttest"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

func sweepText(t *testing.T, e research.Experiment, specs string, change func(*research.Result)) string {
	grid, err := strategies.Builtin().ParseGrid(specs)
	reporttest.Check(t, err)
	e.Validate = true
	s, err := e.Sweep(grid)
	reporttest.Check(t, err)
	part, err := s.Play(t.Context(), research.Whole(), nil)
	reporttest.Check(t, err)
	result, err := s.Combine(t.Context(), []*research.Part{part})
	reporttest.Check(t, err)
	if change != nil {
		change(result)
	}
	var b strings.Builder
	reporttest.Check(t, New(Sweep{Result: result, Experiment: e, Label: func(setting int) string {
		spec, _ := grid.At(setting)
		return spec.Label
	}}).Print(&b, reports.Style{}))
	return b.String()
}

func TestVerdictsOfSweeps(t *testing.T) {
	type experiment = research.Experiment
	reverting := reporttest.Synthetic(t, "mean-reversion", 6, 1000)
	crashed := func(cells ...float64) *data.Market {
		return reporttest.Relatives(reporttest.Pair, slices.Concat(slices.Repeat([]float64{1.01, 1, 1, 1.02}, 20), cells)...)
	}
	calmar, err := research.ParseRanking("calmar")
	reporttest.Check(t, err)
	drawdown, err := research.ParseRanking("drawdown")
	reporttest.Check(t, err)
	for name, c := range map[string]struct {
		experiment
		change func(*research.Result)
		want   []string
	}{
		"a true lead": {experiment{Market: reverting}, nil, []string{
			"the best of 3 settings by Sharpe ratio, turned 1 into", "for bah. Its lead is more than luck", "crp, which learns nothing",
		}},
		"a loser": {experiment{Market: reverting, Rules: engine.Rules{Fee: 0.01}}, nil, []string{
			"behind bah at", "No setting beat bah in wealth or by Sharpe ratio.",
			"does not show that any of them is good", "!luck", "!p-value",
		}},
		"calmer, but poorer": {experiment{Market: reverting, RankBy: drawdown}, func(r *research.Result) {
			for i := range r.Scores {
				r.Scores[i].LogWealth, r.Scores[i].MaxDrawdown = r.Benchmark.LogWealth-1, 0.01
			}
		}, []string{"It beat bah by max drawdown, with 1.0% against", "No setting beat bah in wealth."}},
		"by Calmar": {experiment{Market: reverting, RankBy: calmar}, nil, []string{
			"settings by Calmar ratio", "The best setting by Sharpe ratio in one half", "so far by Sharpe ratio",
		}},
		"by wealth": {
			experiment{Market: reverting, RankBy: research.ByWealth}, nil, []string{"settings by final wealth", "so far by final wealth"},
		},
		"format 1": {experiment{Market: reverting, EarlierFormat: 1}, nil, []string{
			"Its lead in mean return is more than luck", "test leads in mean return, not in log return",
		}},
		"all ruined": {experiment{Market: crashed(0, 0)}, nil, []string{"Every setting lost everything, as did bah.", "!luck"}},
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
		t.Run(name, func(t *testing.T) {
			reporttest.Says(t, sweepText(t, c.experiment, "olmar:window=5..7", c.change), c.want...)
		})
	}
}

func TestASweepDoesNotCreditLeverage(t *testing.T) {
	bull, asset := reporttest.BullMarket, hindsight.Asset("B")
	twice, neutral := reporttest.Levered(2, 0, "").Rules, reporttest.Levered(1, 1, "").Rules
	for name, c := range map[string]struct {
		research.Experiment
		specs string
		want  []string
	}{
		"an asset, levered": {research.Experiment{Market: bull(0), Rules: twice, Benchmark: asset}, "crp:weights=0/2", []string{
			"Its lead could come from leverage", "By the Sharpe ratio it has no lead.", "200.0% net", "!more than luck",
		}},
		"a neutral bet on the market": {research.Experiment{Market: bull(-0.0001), Rules: neutral}, "crp:weights=1/-1", []string{
			"not from skill", "Against the unlevered market (bah)", "!more than luck", "!learns nothing", "!that of cash",
		}},
		"a neutral alpha": {research.Experiment{Market: reporttest.Synthetic(t, "mean-reversion", 6, 1000), Rules: neutral},
			"olmar:window=5/10", []string{"Its lead is more than luck", "which is unlikely to be luck", "allowing for 2 trials"}},
	} {
		t.Run(name, func(t *testing.T) { reporttest.Says(t, sweepText(t, c.Experiment, c.specs, nil), c.want...) })
	}
}

func TestALeveredWalkForwardSaysWhatWasNotTested(t *testing.T) {
	e := research.Experiment{
		Market: reporttest.Synthetic(t, "mean-reversion", 6, 1000), Rules: reporttest.Levered(1, 1, "").Rules,
		Windows: research.Windows{Train: research.Length{Count: 100}},
	}
	headline, _, _ := strings.Cut(sweepText(t, e, "olmar:window=5/10", nil), "\n\n")
	reporttest.Says(t, headline, "unlikely to be luck", "not tested for leverage", "!could come from")
}

func TestAWalkForwardThatWasAskedForIsTheHeadline(t *testing.T) {
	e := research.Experiment{
		Market: reporttest.Synthetic(t, "mean-reversion", 6, 1000), Windows: research.Windows{Train: research.Length{Count: 100}},
	}
	var result *research.Result
	headline, _, _ := strings.Cut(sweepText(t, e, "olmar:window=2..9", func(r *research.Result) { result = r }), "\n\n")
	wealth := metrics.Wealth.Text(metrics.Exp(result.WalkForward.Account.LogWealth))
	reporttest.Says(t, headline, "the walk-forward turned 1 into "+wealth, "unlikely to be luck", "!olmar")

	var set chart.Set
	set.AddWalkForward(e.Market, result.WalkForward, func(int) string { return "" }, "", chart.Page)
	same := func(a, b research.Switch) bool { return a.Setting == b.Setting }
	changes := slices.CompactFunc(slices.Clone(result.WalkForward.Switches), same)
	events := set.Charts[0].Views[0].Events
	if len(events) == 0 || len(events) != len(changes)-1 || events[0] != float64(e.Market.Times[changes[1].Close].UnixMilli()) {
		t.Errorf("the chart marks %v for %v", events, changes)
	}
}
