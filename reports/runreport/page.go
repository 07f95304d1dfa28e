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
	s := chart.OfRun(chart.Run{Result: r.result, Basis: r.info.Basis, Ranking: r.ranking(), Costs: r.info.Costs(), CloseName: r.info.CloseName}, medium)
	s.Source = r.info.Source("Backtest")
	return s
}

func (r *Report) writeHTML(_ context.Context, out io.Writer) error {
	order := r.ranking()
	p := page.Run{
		Survival: r.survivalTable(order), Bindings: r.bindingTable(order), Bounds: r.bounds(),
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
	}
	p.Frame = r.info.Frame("Backtest", r.summary.Columns)
	p.Headline = r.headline()
	p.Cards = r.cards(p.Benchmark)
	p.Evidence = append(r.evidence(), r.remarks()...)
	p.Tables = r.metricTables(order, p.Benchmark)
	p.Charts = r.charts(chart.Page)
	return p.Write(out)
}

// ranking returns the rows from the highest final wealth down, with the hindsight benchmarks last.
func (r *Report) ranking() []int {
	rows := r.summary.Rows
	order := table.InOrder(len(rows))
	richer := func(a, b int) int { return cmp.Compare(rows[b].FinalWealth.Log(), rows[a].FinalWealth.Log()) }
	hindsight := slices.IndexFunc(rows, func(row table.Row) bool { return row.Hindsight })
	slices.SortStableFunc(order[:hindsight], richer)
	slices.SortStableFunc(order[hindsight:], richer)
	return order
}

func (r *Report) cards(benchmark string) []page.Card {
	winner := r.winner()
	notes := []string{"of " + text.Printable(winner.Label) + ", from 1", "same targets, traded later", "same targets, 0.5% a trade", "against " + benchmark}
	if r.found.Fees == findings.PastBreakEven {
		notes[3] += ", and this run pays " + wording.BasisPoints(r.result.Rules.Fee) + " bp"
	}
	names := []string{"final_wealth", "late_wealth", "wealth_at_50bp", "break_even_fee"}
	if r.hasImpact() {
		names[2], notes[2] = "break_even_aum", "against "+benchmark+"; this run starts at "+wording.Figure(metrics.Money, r.result.Rules.AUM)
	}
	var cards []page.Card
	for i, m := range metrics.Select(names...) {
		if math.IsNaN(m.Of(&winner.Figures).Float()) { // which only a break-even can be
			notes[i] = "none: there is no lead over " + cmp.Or(benchmark, "a benchmark") + " to lose"
			if r.found.Lead != nil {
				notes[i] = "none: without " + [...]string{2: "impact", 3: "fees"}[i] + " there is no lead over " + benchmark
			}
		}
		cards = append(cards, page.Card{Title: m.Title, Value: m.Text(&winner.Figures), Note: notes[i], Definition: m.Definition})
	}
	return cards
}

func (r *Report) metricTables(order []int, benchmark string) []page.Table {
	tab := func(title string, columns ...string) page.Table {
		return page.TableOf(title, r.summary.Only(columns...), order)
	}
	tables := []page.Table{
		tab("Overview", "final_wealth", "cagr", "volatility", "sharpe", "max_drawdown", "turnover", "regret", "wealth_at_50bp", "late_wealth", "break_even_fee"),
		tab("Risk", "volatility", "sharpe", "sortino", "calmar", "max_drawdown", "longest_drawdown", "value_at_risk", "expected_shortfall"),
		tab("Regret and trading", "log_wealth", "regret", "regret_bound", "turnover", "fees_paid", "effective_assets", "mean_cash", "halted_trades"),
	}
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
		p.Columns = append(p.Columns, page.Column{Title: wording.BasisPoints(fee) + " bp", Definition: "The final wealth of the same targets at a fee of " + wording.ShortDecimal(100*fee) + "%."})
	}
	others := metrics.Select("break_even_fee", "late_wealth")
	p.Columns = append(p.Columns, page.ColumnOf(others[0]), page.ColumnOf(others[1]),
		page.Column{Title: "Top asset", Definition: "The asset that added most to the log wealth before " + r.info.Costs() + ", and its share of what all the assets that gained added."})
	benchmark := r.result.Benchmark
	for _, i := range order {
		row, detail, s := &r.summary.Rows[i], r.result.Outcomes[i].Detail, r.survival(i)
		var cells []page.Cell
		for level, wealth := range s.WealthByFee {
			cells = append(cells, page.CellOf(metrics.Wealth, wealth))
			if benchmark != nil && findings.Compare(detail.FeeLogWealth[level], benchmark.Detail.FeeLogWealth[level]) == findings.Behind {
				cells[level].Class = "behind"
			}
		}
		late, top := page.CellOf(metrics.Wealth, row.LateWealth), page.CellOf(metrics.Percent, s.TopShare)
		if benchmark != nil && findings.Compare(detail.LateLogWealth, benchmark.Detail.LateLogWealth) == findings.Behind {
			late.Class = "behind"
		}
		if s.TopAsset != "" {
			top.Text, top.Class = text.Printable(s.TopAsset)+" ("+top.Text+")", "words"
		}
		p.Add(i, row, append(cells, page.CellOf(metrics.BasisPoints, metrics.NumberOf(row.BreakEvenFee)), late, top))
	}
	return p
}
