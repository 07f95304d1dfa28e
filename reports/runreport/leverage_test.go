package runreport

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/reports"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/internal/reporttest"
	"example.com/backtest/research"
)

func printedBy(t *testing.T, result *engine.Result, measure string) string {
	t.Helper()
	rankBy, err := research.ParseRanking(measure)
	reporttest.Check(t, err)
	var b strings.Builder
	reporttest.Check(t, New(Run{Result: result, RankBy: rankBy}).Print(&b, reports.Style{}))
	return b.String()
}

func TestTheFiguresOfLeverageAreThoseWorkedByHand(t *testing.T) {
	o := reporttest.Levered(1.8, 0.3, "")
	o.Rules.BorrowFee, o.Rules.MarginSpread = math.Pow(1.001, 252)-1, math.Pow(1.002, 252)-1
	result := reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 1.02, 1.1, 0.9, 1), "mine=crp:weights=1.8/-0.3", o)
	dir := written(t, Run{Result: result}, reports.CSV)
	summary := reporttest.ReadCSV(t, dir, "summary.csv")
	const first, second = 1.8*1.02 - 0.3*1.1 - 0.5 - 0.0013, 1.8*0.9 - 0.3 - 0.5 - 0.0013
	for column, want := range map[string][2]float64{ // of mine, and of best-stock, which is B
		"mean_gross_exposure": {2.1, 1}, "max_gross_exposure": {(1.8*0.9 + 0.3) / second, 1}, "mean_net_exposure": {1.5, 1},
		"long_return": {1.8 * (0.02 - 0.1) / 2 * 252, 0.1 / 2 * 252}, "short_return": {-0.3 * 0.1 / 2 * 252, 0},
		"borrow_paid": {0.0003 * (1 + first), 0}, "interest_paid": {0.001 * (1 + first), 0},
	} {
		for i, label := range []string{"mine", "best-stock"} {
			if got := reporttest.Number(t, summary[column][slices.Index(summary["strategy"], label)]); math.Abs(got-want[i]) > 1e-12 {
				t.Errorf("%s of %s is %v, not %v", column, label, got, want[i])
			}
		}
	}
	reporttest.Says(t, printed(t, result, reports.Style{}), "it paid 6.01e-4 in borrow fees and 0.002005 in interest", "!share of cash")

	longOnly := written(t, Run{Result: reporttest.Play(t, result.Market, "crp", hindsight.Options{})}, reports.CSV)
	reporttest.Says(t, reporttest.ReadFile(t, longOnly, "summary.csv"), "!exposure", "!borrow_paid")
}

func TestTheVerdictDoesNotCreditLeverage(t *testing.T) {
	play := func(m *data.Market, specs string, long, short float64, benchmark string) *engine.Result {
		return reporttest.Play(t, m, specs, reporttest.Levered(long, short, benchmark))
	}
	bull := reporttest.BullMarket
	hiddenBeta := play(bull(-0.0001), "spread=crp:weights=1/-1,cash", 1, 1, "cash")
	crash := reporttest.Relatives(reporttest.Pair, 1, 1.1, 1, 0.4, 1, 1)
	costly := reporttest.Levered(1.3, 0.3, "")
	costly.Rules.BorrowFee, costly.Rules.MarginSpread = 0.005, 0.01
	for name, c := range map[string]struct {
		result  *engine.Result
		measure string
		want    []string
	}{
		"an asset, levered": {play(bull(0), "twice=crp:weights=0/2", 2, 0, "B"), "wealth", []string{
			"up to 200% long, and none short. Borrowing cash is free.", "By the Sharpe ratio it has no lead.",
			"is significant", "could come from leverage", "a beta of 2.00 and an alpha of 0.0%", "!unlikely to be luck",
		}},
		"true alpha": {play(bull(0.002), "twice=crp:weights=2/0", 2, 0, "B"), "wealth", []string{
			"The lead of twice in log returns is unlikely to be luck", "That lead is unlikely to be luck", "!could",
		}},
		"a neutral bet on the market": {hiddenBeta, "wealth", []string{
			"Shorting is free.", "no more than its beta alone", "could come from leverage or exposure to the market",
			"Against the unlevered market (bah)", "while cash takes no risk", "!learns nothing", "!Borrowing cash", "!unlikely to be luck",
		}},
		"the same by the Sharpe ratio": {hiddenBeta, "sharpe", []string{
			"spread ranks first by Sharpe ratio", "in the Sharpe ratio is significant", "not from skill", "!unlikely to be luck",
		}},
		"behind cash": {play(bull(0), "crp:weights=-1/1,cash", 1, 1, "cash"), "sharpe", []string{
			"No strategy beat cash by Sharpe ratio", "while cash has no such figure", "!luck",
		}},
		"a negative Sharpe ratio": {play(bull(-0.02), "mix=crp:weights=1/1", 2, 0, "A"), "wealth", []string{
			"It still lost money.", "That lead is not tested",
		}},
		"a ruin": {play(crash, "all=crp:weights=0/2", 2, 0, ""), "sharpe", []string{
			"No strategy can be ranked by Sharpe ratio", "all lost everything", "all was ruined in period 2.",
		}},
		"rates": {reporttest.Play(t, crash, "crp", costly), "wealth", []string{
			"up to 130% long and 30% short. Short positions pay a borrow fee of 0.5% a year. Borrowed cash costs 1% a year over",
			"It paid nothing to borrow.", "!is free",
		}},
	} {
		t.Run(name, func(t *testing.T) { reporttest.Says(t, printedBy(t, c.result, c.measure), c.want...) })
	}
}

func TestARunIsRankedByAnyMeasure(t *testing.T) {
	result := reporttest.Play(t, reporttest.BullMarket(-0.001), "bold=crp:weights=1/0,calm=crp:weights=0/1", hindsight.Options{})
	for measure, want := range map[string][]string{
		"wealth":     {"bold ended highest", "!in wealth over"},
		"sharpe":     {"calm ranks first by Sharpe ratio", "behind bah", "Sharpe ratio is unlikely to be luck", "which learns nothing"},
		"volatility": {"calm ranks first by volatility", "The lead of calm by volatility is not tested for luck."},
		"sortino":    {"Sortino", "!CAGR", "calm ranks first by Sortino ratio"},
		"regret":     {"bold ended highest"},
	} {
		reporttest.Says(t, printedBy(t, result, measure), want...)
	}
	reporttest.Says(t, printedBy(t, result, "deflated_sharpe"), "calm ranks first by Sharpe ratio")
	if order := New(Run{Result: result, RankBy: research.BySharpe}).ranking(); !slices.Equal(order[:3], []int{1, 2, 0}) {
		t.Errorf("the page's order is %v", order)
	}
	falling := reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 0.8, 0.98, 1.1, 0.99), "crp:weights=1/0", hindsight.Options{})
	reporttest.Says(t, printedBy(t, falling, "sharpe"), "earned no more than the risk-free rate", "!luck")
}

func TestAlphaAgainstCashRefersToTheUnleveredMarket(t *testing.T) {
	m := reporttest.Relatives([]string{"A"}, 1.02, 0.99, 1.03, 0.96)
	dir := written(t, Run{Result: reporttest.Play(t, m, "crp,cash", reporttest.Levered(0, 0.5, "cash"))}, reports.CSV, reports.HTML)
	if beta := reporttest.Number(t, reporttest.ReadCSV(t, dir, "summary.csv")["beta"][0]); math.Abs(beta+0.5) > 1e-12 {
		t.Errorf("half the market, sold short, has a beta of %v", beta)
	}
	page, _, _ := strings.Cut(reporttest.ReadFile(t, dir, "report.html"), "<script")
	reporttest.Says(t, page+reporttest.ReadFile(t, dir, "run.json"), "refer to the unlevered market (bah)", `"alpha_market": "bah"`)
}

func TestChartsShowShortsBelowTheAxis(t *testing.T) {
	m := reporttest.Relatives(reporttest.Pair, 1.1, 1, 1, 6, 1, 1)
	result := reporttest.Play(t, m, "mine=crp:weights=1.3/-0.3", reporttest.Levered(1.3, 0.3, ""))
	charts := New(Run{Result: result}).charts(chart.Page)
	check := func(line chart.Line, want ...float64) {
		t.Helper()
		if !slices.Equal(line.Values, chart.SeriesOf(want...)) {
			t.Errorf("%s is drawn at %v, not %v", line.Label, line.Values.Floats(), want)
		}
	}
	check(charts.Find("gross").Views[0].Lines[0], 1.6, 1.6, math.NaN())
	check(charts.Find("net").Views[0].Lines[0], 1, 1, math.NaN())
	views := charts.Find("weights").Views
	mine := views[slices.IndexFunc(views, func(v chart.View) bool { return v.Name == "mine" })]
	if len(mine.Lines) != 2 || math.Abs(*mine.Y.Floor+0.3) > 1e-12 || math.Abs(*mine.Y.Ceiling-1.3) > 1e-12 {
		t.Fatalf("%d layers, from %v to %v", len(mine.Lines), *mine.Y.Floor, *mine.Y.Ceiling)
	}
	check(mine.Lines[1], -0.3, -0.3, -0.3, 0)
	check(charts.Find("bcrp").Views[0].Lines[1], -0.3)

	dir := written(t, Run{Result: result}, reports.HTML, reports.JSON, reports.SVG)
	reporttest.Says(t, reporttest.ReadFile(t, dir, "summary.json"), `"A": -0.`, `"ruined_at": "2"`)
	reporttest.Says(t, reporttest.ReadFile(t, dir, "figures/gross.svg"), "Gross exposure")
	p := reporttest.OpenTab(reporttest.StartBrowser(t), t, dir, 1200)
	p.Choose("weights", "mine")
	p.Press("weights", kb.Home)
	if _, values := p.Tooltip(); !strings.HasPrefix(values["A"], "130") || !strings.Contains(values["B"], "30") {
		t.Errorf("the tooltip has %v", values)
	}
	p.Expect(`Math.min(...charts.at(-1).data.slice(1).flat()).toFixed(2)`, "-0.30")
	p.Expect(`all("#leverage canvas:not(.swatch)").length`, "2")
	p.Expect(`/NaN|undefined|Infinity/.test(document.body.innerText)`, "false")
}

func TestABreakEvenFeeNextToARuinIsGivenAsARange(t *testing.T) {
	// At a leverage of 30, a fee of 50 bp takes all of the wealth in the trade that follows a fall of 3%.
	m := reporttest.Relatives(reporttest.Pair, 0.97, 1, 100, 1)
	result := reporttest.Play(t, m, "crp:weights=30/0", reporttest.Levered(30, 0, "B"))
	reporttest.Says(t, printed(t, result, reports.Style{}), "is gone at a fee of between 25 and 50 bp")
}
