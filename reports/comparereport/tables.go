package comparereport

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/page"
	"example.com/backtest/reports/table"
	"example.com/backtest/research"
)

// A comparisonTable has a row for some of a comparison's strategies. HTML, Markdown, LaTeX and the terminal all show it.
type comparisonTable struct {
	key, title, caption string
	dataSets            []*DataSet // those that it covers
	columns             []page.Column
	order               []int         // the rows that it has
	cells               [][]page.Cell // by row
}

// The classes of a cell in bold, and of one that holds words.
const best, words = "best", "words"

func (r *Report) newTable(key, title, caption string) *comparisonTable {
	return &comparisonTable{key: key, title: title, caption: caption, dataSets: r.DataSets, cells: make([][]page.Cell, len(r.rows))}
}

// A cellFunc returns the cell of a result, and the criterion that finds the best cell of its column.
type cellFunc func(*result) (_ page.Cell, criterion float64)

// addColumn fills a column with a figure of each strategy on a data set, and marks the ranked strategies with the
// highest criterion, unless that is -Inf. A strategy that the data set lacks has an empty cell.
func (r *Report) addColumn(t *comparisonTable, column page.Column, d *DataSet, cellOf cellFunc) {
	t.columns = append(t.columns, column)
	criteria := make([]float64, len(r.rows))
	highest := math.Inf(-1)
	for i, row := range r.rows {
		cell := textCell("", math.NaN())
		if result := d.results[row.Label]; result != nil {
			cell, criteria[i] = cellOf(result)
		}
		if i < len(r.Ranked) && criteria[i] > highest {
			highest = criteria[i]
		}
		t.cells[i] = append(t.cells[i], cell)
	}
	for i := range r.Ranked {
		if criteria[i] > math.Inf(-1) && findings.Compare(criteria[i], highest) == findings.Level {
			t.cells[i][len(t.columns)-1].Class = best
		}
	}
}

// textCell returns a cell with its own text, which sorts as a number.
func textCell(text string, x float64) page.Cell {
	cell := numberCell(metrics.Decimal, x)
	cell.Text = text
	return cell
}

func numberCell(display metrics.Display, x float64) page.Cell {
	return page.CellOf(display, metrics.NumberOf(x))
}

// byDataSet returns a table of one figure, with a column for each data set.
func (r *Report) byDataSet(key, title, caption string, cellOf cellFunc) *comparisonTable {
	t := r.newTable(key, title, caption)
	t.order = table.InOrder(len(r.rows))
	for _, d := range r.DataSets {
		r.addColumn(t, d.column(), d, cellOf)
	}
	return t
}

func (d *DataSet) column() page.Column {
	return page.Column{Title: text.Printable(d.Name), Definition: d.run.Data}
}

// againstBenchmark names the usual measures that depend on the benchmark.
var againstBenchmark = []string{
	"break_even_fee", "mean_excess_return_per_period", "information_ratio", "alpha", "beta", "alpha_t_statistic", "alpha_one_sided_p_value",
}

func (r *Report) measureTable(m metrics.Metric) *comparisonTable {
	caption := m.Definition
	if slices.Contains(againstBenchmark, m.Name) {
		caption += " " + r.describeBenchmarks()
	}
	if m.Name == "beta" || slices.Contains(metrics.Names(metrics.Leverage()), m.Name) { // neither more nor less is better
		return r.byDataSet(m.Name, m.Title, caption, func(result *result) (page.Cell, float64) {
			return page.CellOf(m.Display, m.Of(&result.Figures)), math.Inf(-1)
		})
	}
	caption += " The best of the ranked strategies is in bold."
	criterion := criterionOf(m)
	return r.byDataSet(m.Name, m.Title, caption, func(result *result) (page.Cell, float64) {
		return page.CellOf(m.Display, m.Of(&result.Figures)), criterion(result)
	})
}

// criterionOf returns what finds the best by a metric. A strategy that lost everything is never the best.
func criterionOf(m metrics.Metric) func(*result) float64 {
	if ranking, err := research.ParseRanking(m.Name); err == nil {
		return func(result *result) float64 { return findings.Criterion(ranking, result.Label, &result.Figures) }
	}
	return func(result *result) float64 {
		f := &result.Figures
		switch {
		case findings.Ruined(f.FinalWealth.Log()):
			return math.Inf(-1)
		case m.Display == metrics.Probability: // alpha's p-value underflows to 0, so its t statistic decides
			return f.AlphaT
		case m.Display == metrics.Wealth:
			return m.Of(f).Log()
		}
		return m.Of(f).Float()
	}
}

var usualMeasures = []string{"final_wealth", "cagr", "volatility", "sharpe", "max_drawdown", "calmar", "turnover", "regret", "late_wealth"}

// tableKeys returns every key or pattern that a table can have.
func tableKeys() []string {
	return slices.Concat(usualMeasures, againstBenchmark, metrics.Names(metrics.Leverage()), metrics.Names(research.Columns()),
		[]string{"run_time", "tuned", "ranks", "tests", "fees_[0-9]*"})
}

// measureTables returns a table for the ranking's measure, for each usual one, and for the run times.
func (r *Report) measureTables() (tables []*comparisonTable) {
	usual := slices.Clone(usualMeasures)
	if r.hasLeverage() {
		usual = append(usual, metrics.Names(metrics.Leverage())...)
	}
	ranking := r.RankBy.String()
	others := slices.DeleteFunc(append(usual, againstBenchmark...), func(name string) bool { return name == ranking })
	for _, name := range slices.Insert(others, 0, ranking) {
		tables = append(tables, r.measureTable(metrics.Find(r.columns(), name)))
	}
	const caption = "In seconds of processor time, with the accounting but without reading the data or tuning. " +
		"It varies from run to run, so none is in bold."
	times := r.byDataSet("run_time", "Run time", caption, func(result *result) (page.Cell, float64) {
		return numberCell(metrics.Fine, result.seconds), math.Inf(-1)
	})
	times.order = slices.DeleteFunc(times.order, func(i int) bool { return r.rows[i].Hindsight }) // their search is not timed
	return append(tables, times)
}

// feeTables returns wealth against the fee, for each data set.
func (r *Report) feeTables() (tables []*comparisonTable) {
	for set, d := range r.DataSets {
		t := r.newTable(fmt.Sprint("fees_", set+1), "Fees on "+text.Printable(d.Name),
			"The final wealth at each fee, in place of the run's own. The best of the ranked strategies is in bold.")
		t.dataSets = []*DataSet{d}
		t.order = slices.DeleteFunc(table.InOrder(len(r.rows)), func(i int) bool { return d.results[r.rows[i].Label] == nil })
		for level, fee := range chart.Fees() {
			column := page.Column{
				Title:      wording.BasisPoints(fee) + " bp",
				Definition: "A fee of " + wording.Percent(fee) + " on each buy and sell.",
			}
			r.addColumn(t, column, d, func(result *result) (page.Cell, float64) {
				return page.CellOf(metrics.Wealth, result.wealthByFee[level]), result.wealthByFee[level].Log()
			})
		}
		tables = append(tables, t)
	}
	return tables
}

var (
	meanRankColumn = page.Column{
		Title:      "Mean rank",
		Definition: "The mean of its ranks, from 1 for the best. Strategies that tie share their places.",
	}
	winsColumn = page.Column{Title: "Wins", Definition: "The data sets on which it is first, alone or not."}
)

func placeCells(p findings.Place) []page.Cell {
	return []page.Cell{numberCell(metrics.Decimal, p.MeanRank), numberCell(metrics.Count, float64(p.Wins))}
}

// rankTables returns the ranks and the tests of pairs, if there are two strategies to rank.
func (r *Report) rankTables() []*comparisonTable {
	if len(r.Ranked) < 2 {
		return nil
	}
	ranks := r.newTable("ranks", "Ranks", "By "+wording.MeasureName(r.RankBy)+", from 1 for the best. "+r.describeFriedman())
	ranks.columns = []page.Column{meanRankColumn, winsColumn}
	for _, d := range r.DataSets {
		ranks.columns = append(ranks.columns, d.column())
	}
	for _, p := range r.Found.Places {
		cells := placeCells(p)
		for _, rank := range p.Ranks {
			cells = append(cells, textCell(wording.ShortDecimal(rank), rank))
		}
		ranks.order = append(ranks.order, p.Strategy)
		ranks.cells[p.Strategy] = cells
	}

	against := text.Printable(r.Against)
	caption := fmt.Sprintf(
		"The data sets on which each strategy is better than %s by %s, level and worse, and Wilcoxon's two-sided signed-rank test.",
		against, wording.MeasureName(r.RankBy))
	if r.Found.Rivals < len(r.Found.Pairs) {
		caption += " The benchmark is tested by itself, outside Holm's correction."
	}
	pairs := r.newTable("tests", "Against "+against, strings.Join(append([]string{caption}, r.describePower()...), " "))
	pairs.columns = []page.Column{
		{Title: "Better", Definition: "The data sets on which it is better than " + against + "."},
		{Title: "Level", Definition: "The data sets on which the two tie. The test leaves them out."},
		{Title: "Worse", Definition: "The data sets on which it is worse than " + against + "."},
		{Title: "p-value", Definition: "The chance of so one-sided a result, either way, if the two were equally good."},
		{Title: "Holm's p-value", Definition: "The same, corrected for the number of rivals. A benchmark that the run added is not one."},
	}
	for _, p := range r.Found.Pairs {
		pairs.order = append(pairs.order, p.Other)
		pairs.cells[p.Other] = []page.Cell{
			numberCell(metrics.Count, float64(p.Losses)),
			numberCell(metrics.Count, float64(p.Ties)),
			numberCell(metrics.Count, float64(p.Wins)),
			textCell(wording.PValue(p.PValue), p.PValue),
			textCell(wording.PValue(p.Corrected), p.Corrected),
		}
	}
	return []*comparisonTable{ranks, pairs}
}

// shownRow returns a row as the tables show it. Its label says if it is not ranked, and has no mark about guarantees.
func (r *Report) shownRow(i int) *table.Row {
	row := *r.rows[i]
	row.Unguaranteed = false
	if i >= len(r.Ranked) && !row.Hindsight && !row.Reference {
		row.Label += " (not ranked)"
	}
	return &row
}

func (r *Report) grid(t *comparisonTable) table.Grid {
	g := table.Grid{Key: t.key, Title: t.title, Caption: t.caption, Source: r.describeSource(t.dataSets)}
	for _, column := range t.columns {
		g.Headings = append(g.Headings, column.Title)
	}
	for _, i := range t.order {
		line := table.Line{Label: r.shownRow(i).MarkedLabel(), Apart: i >= len(r.Ranked), Cells: make([]table.Cell, len(t.columns))}
		for c, cell := range t.cells[i] {
			line.Cells[c] = table.Cell{Text: cell.Text, Bold: cell.Class == best, IsWords: cell.Class == words}
		}
		g.Lines = append(g.Lines, line)
	}
	return g
}
