package reports

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
)

// runBody is what run.html renders.
type runBody struct {
	Title, Headline, Data, Terms string
	Cards                        []card
	Evidence                     []string

	Tables    []pageTable
	Survival  pageTable
	Benchmark string
	// Reference reports that the benchmark is never traded.
	Reference bool

	Thinned, Ruined, Absences, Certified bool
	SharpeWindow, Gap                    string
	YearsNote                            string

	Provenance provenance
}

// A card is one of the winner's figures.
type card struct{ Title, Value, Note, Definition string }

func (r *Report) writeHTML(ctx context.Context, out io.Writer) error {
	order := r.ranking()
	p := page[runBody, chartData]{
		title: r.title("Backtest"), template: "run.html", body: r.runBody(order),
		scripts: []string{"strategies.js", "zoom.js", "weights.js", "run.js"}, data: r.chartData(order),
	}
	var err error
	if p.series, err = r.chartSeries(ctx, p.data.Years); err != nil {
		return err
	}
	return p.write(out)
}

// ranking returns the rows from the highest final wealth down, with the hindsight benchmarks last.
func (r *Report) ranking() []int {
	rows := r.table.Rows
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	richer := func(a, b int) int { return cmp.Compare(rows[b].FinalWealth.Log(), rows[a].FinalWealth.Log()) }
	hindsight := slices.IndexFunc(rows, func(row Row) bool { return row.Hindsight })
	slices.SortStableFunc(order[:hindsight], richer)
	slices.SortStableFunc(order[hindsight:], richer)
	return order
}

func (r *Report) runBody(order []int) runBody {
	b := runBody{
		Title: r.title("Backtest"), Headline: r.headline(), Data: r.describeData(), Terms: r.describeTerms(),
		Evidence: append(r.evidence(), r.remarks()...), Certified: r.result.BCRP.Certified,
		Thinned: r.thinning().buckets > 0, Absences: len(r.result.Market.Absences) > 0,
		Ruined:       slices.ContainsFunc(r.table.Rows, func(row Row) bool { return row.account().ruined() }),
		SharpeWindow: count(r.sharpeWindow(), "period"), Gap: fmt.Sprintf("%.2g", r.result.BCRP.Gap), YearsNote: r.yearsNote(),
		Provenance: r.provenance(r.table.Columns),
	}
	if r.result.Benchmark != nil {
		b.Benchmark, b.Reference = Printable(r.result.Benchmark.Label), r.result.Benchmark.Reference
	}
	b.Cards, b.Tables, b.Survival = r.cards(b.Benchmark), r.metricTables(order, b.Benchmark), r.survivalTable(order)
	return b
}

func (r *Report) cards(benchmark string) []card {
	winner := r.winner()
	notes := []string{"of " + Printable(winner.Label) + ", from 1", "same targets, traded later", "same targets, 0.5% a trade", "against " + benchmark}
	if r.found.Fees == findings.PastBreakEven {
		notes[3] += ", and this run pays " + basisPoints(r.result.Rules.Fee) + " bp"
	}
	var cards []card
	for i, m := range metrics.Select("final_wealth", "late_wealth", "wealth_at_50bp", "break_even_fee") {
		if !math.IsNaN(m.Of(&winner.Figures).Float()) {
			cards = append(cards, card{m.Title, m.Text(&winner.Figures), notes[i], m.Definition})
		}
	}
	return cards
}

func (r *Report) metricTables(order []int, benchmark string) []pageTable {
	table := func(title string, columns ...string) pageTable { return r.table.only(columns).forPage(title, order) }
	tables := []pageTable{
		table("Overview", "final_wealth", "cagr", "volatility", "sharpe", "max_drawdown", "turnover", "regret", "wealth_at_50bp", "late_wealth", "break_even_fee"),
		table("Risk", "volatility", "sharpe", "sortino", "calmar", "max_drawdown", "longest_drawdown", "value_at_risk", "expected_shortfall"),
		table("Regret and trading", "log_wealth", "regret", "regret_bound", "turnover", "fees_paid", "effective_assets"),
	}
	if benchmark != "" {
		tables = append(tables, table("Against "+benchmark,
			"mean_excess_return", "alpha", "beta", "alpha_t_statistic", "alpha_p_value", "information_ratio", "win_rate"))
	}
	return tables
}

func (r *Report) survivalTable(order []int) pageTable {
	var p pageTable
	for _, fee := range shownFees() {
		p.Columns = append(p.Columns, pageColumn{basisPoints(fee) + " bp", "The final wealth of the same targets at a fee of " + shortDecimal(100*fee) + "%."})
	}
	others := metrics.Select("break_even_fee", "late_wealth")
	p.Columns = append(p.Columns, columnOf(others[0]), columnOf(others[1]),
		pageColumn{"Top asset", "The asset that added most to the log wealth before fees, and its share of what all the assets that gained added."})
	benchmark := r.result.Benchmark
	for _, i := range order {
		row, detail, s := &r.table.Rows[i], r.result.Outcomes[i].Detail, r.survival(i)
		var cells []pageCell
		for level, wealth := range s.WealthByFee {
			cells = append(cells, cellOf(metrics.Wealth, wealth))
			if benchmark != nil && findings.Compare(detail.FeeLogWealth[level], benchmark.Detail.FeeLogWealth[level]) == findings.Behind {
				cells[level].class = "behind"
			}
		}
		late, top := cellOf(metrics.Wealth, row.LateWealth), cellOf(metrics.Percent, s.TopShare)
		if benchmark != nil && findings.Compare(detail.LateLogWealth, benchmark.Detail.LateLogWealth) == findings.Behind {
			late.class = "behind"
		}
		if s.TopAsset != "" {
			top.text, top.class = Printable(s.TopAsset)+" ("+top.text+")", "words"
		}
		p.add(i, row, append(cells, cellOf(metrics.BasisPoints, metrics.NumberOf(row.BreakEvenFee)), late, top))
	}
	return p
}

func (r *Report) yearsNote() string {
	note := "The first and last years may be partial."
	if r.calendar.times == nil {
		note = fmt.Sprintf("The data have no dates, so a year is %s periods, and the last may be partial.", shortDecimal(r.basis.PeriodsPerYear))
	}
	if n := r.years().PerColumn; n > 1 {
		note += " Each column gives the yearly rate over " + count(n, "year") + "."
	}
	return note
}
