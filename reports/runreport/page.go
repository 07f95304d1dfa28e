package runreport

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/page"
	"example.com/backtest/reports/table"
)

func (r *Report) charts(medium chart.Medium) chart.Set {
	run := chart.Run{
		Result: r.result, Basis: r.info.Basis, Ranking: r.ranking(), Winner: r.found.Winner,
		Costs: r.info.Costs(), CloseName: r.info.CloseName,
	}
	s := chart.OfRun(run, medium)
	if r.run.Signals != nil {
		s.Charts = append(s.Charts, chart.OfSignals(r.result.Market, r.run.Signals)...)
	}
	s.Choose(r.run.Draw)
	s.Source = r.source()
	return s
}

func (r *Report) writeHTML(_ context.Context, out io.Writer) error {
	order := r.ranking()
	p := page.Run{
		Survival: r.survivalTable(order), Bindings: r.bindingTable(order), Bounds: r.bounds(), MissingBounds: r.missingBounds(),
		Rules: r.result.Rules, Absences: len(r.result.Market.Absences) > 0, Switching: r.result.Switching != nil,
		Ruined: slices.ContainsFunc(r.summary.Rows, func(row table.Row) bool { return finalWealth(&row).Ruined() }),
	}
	for _, window := range r.run.Windows {
		t := page.TableOf(r.describeWindow(window), r.windowTable(window), order)
		t.Ranked = false
		p.Windows = append(p.Windows, t)
	}
	if o := r.result.Benchmark; o != nil {
		p.Benchmark, p.Reference = text.Printable(o.Label), o.Reference
	}
	if r.hasImpact() {
		p.Capacity = page.TableOf("", r.capacityTable(), order)
		p.Capacity.Ranked = r.found.RankBy.IsWealth()
	}
	if r.hasLeverage() {
		p.Leverage = page.TableOf("", r.leverageTable(), order)
	}
	if r.run.Signals != nil {
		p.Signals = r.signalTable()
	}
	if r.run.Attribution != nil {
		p.Factors, p.FactorSpan = r.factorTable(order), r.describeFactorSpan()
	}
	p.AlphaMarket = r.describeAlphaMarket()
	p.Frame = r.info.Frame("Backtest", r.summary.Columns)
	p.Headline = r.headline()
	p.Cards = r.cards(p.Benchmark)
	p.Evidence = append(r.evidence(), r.remarks()...)
	p.Tables = r.metricTables(order, p.Benchmark)
	p.Charts = r.charts(chart.Page)
	return p.Write(out)
}

// ranking returns the rows from the best by the ranking's measure down, with the hindsight benchmarks last.
func (r *Report) ranking() []int {
	rows := r.summary.Rows
	order := table.InOrder(len(rows))
	better := func(a, b int) int { return cmp.Compare(r.found.Criteria[b], r.found.Criteria[a]) }
	hindsight := slices.IndexFunc(rows, func(row table.Row) bool { return row.Hindsight })
	slices.SortStableFunc(order[:hindsight], better)
	slices.SortStableFunc(order[hindsight:], better)
	return order
}

// cards returns the winner's four main figures.
func (r *Report) cards(benchmark string) []page.Card {
	winner := r.winner()
	card := func(name, note string) page.Card {
		m := metrics.Select(name)[0]
		return page.Card{Title: m.Title, Value: m.Text(&winner.Figures), Note: note, Definition: m.Definition}
	}
	breakEvenCard := func(name string, value float64, cost, note string) page.Card {
		switch {
		case !math.IsNaN(value):
			return card(name, note)
		case r.lacksReruns():
			return card(name, "left out: it would take more runs of your program")
		case r.found.Lead != nil:
			return card(name, "none: without "+cost+" there is no "+r.leadNoun()+" over "+benchmark)
		}
		return card(name, "none: there is no lead over "+cmp.Or(benchmark, "a benchmark")+" to lose")
	}
	costs := card("wealth_at_50bp", "at 0.5% a trade")
	if r.hasImpact() {
		note := "against " + benchmark + "; this run starts at " + wording.Figure(metrics.Money, r.result.Rules.AUM)
		costs = breakEvenCard("break_even_aum", winner.BreakEvenSize, "impact", note)
	}
	feeNote := "against " + benchmark
	if r.found.Fees == findings.PastBreakEven {
		feeNote += ", and this run pays " + wording.BasisPoints(r.result.Rules.Fee) + " bp"
	}
	label := text.Printable(winner.Label)
	cards := []page.Card{card("final_wealth", "of "+label+", from 1"), card("late_wealth", "each trade a period later")}
	if k := r.found.RankBy; !k.IsWealth() {
		cards = []page.Card{card(k.String(), "of "+label), cards[0]}
	}
	return append(cards, costs, breakEvenCard("break_even_fee", winner.BreakEvenFee, "fees", feeNote))
}

func (r *Report) metricTables(order []int, benchmark string) []page.Table {
	tab := func(title string, columns ...string) page.Table {
		return page.TableOf(title, r.summary.Only(columns...), order)
	}
	tables := []page.Table{
		tab("Overview", r.withMeasure("final_wealth", "cagr", "volatility", "sharpe", "max_drawdown", "turnover", "regret",
			"wealth_at_50bp", "late_wealth", "break_even_fee")...),
		tab("Risk", "volatility", "sharpe", "sortino", "calmar", "max_drawdown", "longest_drawdown", "value_at_risk", "expected_shortfall"),
		tab("Regret and trading", "log_wealth", "regret", "regret_bound", "turnover", "fees_paid",
			"effective_assets", "mean_cash", "halted_trades"),
	}
	tables[0].Ranked = r.found.RankBy.IsWealth()
	if r.result.Switching != nil {
		columns := slices.Concat(metrics.Select("log_wealth"), metrics.Switching())
		tables = append(tables, page.TableOf("Against best-switching", table.Table{Columns: columns, Rows: r.summary.Rows}, order))
	}
	if benchmark != "" {
		tables = append(tables, tab("Against "+benchmark,
			"mean_excess_return", "alpha", "beta", "alpha_t_statistic", "alpha_p_value", "information_ratio", "win_rate"))
	}
	return tables
}

func (r *Report) survivalTable(order []int) page.Table {
	var p page.Table
	for _, fee := range chart.Fees() {
		p.Columns = append(p.Columns, page.Column{
			Title:      wording.BasisPoints(fee) + " bp",
			Definition: "The final wealth at a fee of " + wording.Percent(fee) + ".",
		})
	}
	others := metrics.Select("break_even_fee", "late_wealth")
	p.Columns = append(p.Columns, page.ColumnOf(others[0]), page.ColumnOf(others[1]), page.Column{
		Title: "Top asset",
		Definition: "The asset that added most to the log wealth before " + r.info.Costs() +
			", and its share of what all the assets that gained added.",
	})
	benchmark := r.result.Benchmark
	for _, i := range order {
		row, detail := &r.summary.Rows[i], r.result.Outcomes[i].Detail
		s := r.survival(i)
		var cells []page.Cell
		for level, wealth := range s.WealthByFee {
			cells = append(cells, page.CellOf(metrics.Wealth, wealth))
			if benchmark != nil && findings.Compare(detail.FeeLogWealth[level], benchmark.Detail.FeeLogWealth[level]) == findings.Behind {
				cells[level].Class = "behind"
			}
		}
		late := page.CellOf(metrics.Wealth, row.LateWealth)
		if benchmark != nil && findings.Compare(detail.LateLogWealth, benchmark.Detail.LateLogWealth) == findings.Behind {
			late.Class = "behind"
		}
		top := page.CellOf(metrics.Percent, s.TopShare)
		if s.TopAsset != "" {
			top.Text = text.Printable(s.TopAsset) + " (" + top.Text + ")"
			top.Class = "words"
		}
		p.Add(i, row, append(cells, page.CellOf(metrics.BasisPoints, metrics.NumberOf(row.BreakEvenFee)), late, top))
	}
	return p
}
