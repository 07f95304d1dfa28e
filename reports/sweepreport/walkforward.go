package sweepreport

import (
	"context"
	"fmt"
	"io"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/page"
	"example.com/backtest/reports/table"
	"example.com/backtest/research"
)

// hasWindows reports whether the walk-forward has training and test windows. It then covers only the test periods.
func (r *Report) hasWindows() bool { return r.sweep.Experiment.Windows.Given() }

// testRows returns the rows of the walk-forward and of its benchmark over the test periods, if there are windows.
func (r *Report) testRows() (rows []table.Row) {
	if result := r.sweep.Result; r.hasWindows() {
		for _, o := range []*engine.Outcome{result.WalkForward.Account, result.WalkForward.Benchmark} {
			rows = append(rows, table.RowOf(o, result.WalkForwardFigures(o)))
			rows[len(rows)-1].Label += " (test periods)"
		}
	}
	return rows
}

// describeWindows says how the settings were picked.
func (r *Report) describeWindows() string {
	if !r.hasWindows() {
		return fmt.Sprintf("The walk-forward is %s for the first sixteenth of the history, "+
			"and then follows the best setting so far by %s, picked anew for each sixteenth.",
			r.sweep.Result.WalkForward.Start, r.measureIn(research.Ranking.InFolds))
	}
	windows := r.sweep.Experiment.Windows.Effective()
	trained := "so far"
	if !windows.Expanding {
		trained = "of the last " + windows.Train.Words()
	}
	sentence := fmt.Sprintf("The walk-forward follows the best setting %s by %s, picked anew every %s.",
		trained, r.measureIn(research.Ranking.InWindows), windows.Test.Words())
	if _, same := r.sweep.Result.RankBy.InWindows(); !same {
		sentence += " A training window has no " + wording.MeasureName(r.sweep.Result.RankBy) + " to go by."
	}
	return sentence
}

func (r *Report) walkForwardOutcome() string {
	w := r.sweep.Result.WalkForward
	return finalWealth(w.Account.Label, w.Account.LogWealth).Against(finalWealth(r.sweep.Result.Benchmark.Label, w.Benchmark.LogWealth))
}

func (r *Report) walkForwardHeadline() string {
	headline := "With settings chosen on past data alone, the walk-forward " + r.walkForwardOutcome() + ". "
	switch r.found.WalkForward.Verdict {
	case findings.NoLead:
		return headline + "So the search did not pay."
	case findings.LostLess:
		return headline + "It lost money, though less than " + r.benchmark().Label + " did."
	case findings.Luck:
		return headline + "That lead could be luck."
	case findings.MoreThanLuck:
		if r.found.Risk != nil {
			return headline + "That lead is unlikely to be luck, but it is not tested for leverage or exposure to the market."
		}
		return headline + "That lead is unlikely to be luck."
	}
	return headline + "That lead is not tested for luck."
}

func (r *Report) describeWalkForward() string {
	w, lead := r.sweep.Result.WalkForward, r.found.WalkForward
	if !r.hasWindows() {
		return fmt.Sprintf("Following the best setting so far by %s %s.", r.measureIn(research.Ranking.InFolds), r.walkForwardOutcome())
	}
	sentence := fmt.Sprintf("%s It is scored over %s after %s.",
		r.describeWindows(), text.Count(len(w.Account.Growth), "test period"), r.sweep.Result.Market.CloseName(w.Opening))
	if lead.Verdict == findings.Luck || lead.Verdict == findings.MoreThanLuck {
		sentence += " The p-value of its lead in log returns is " + wording.PValue(lead.PValue) + "."
	}
	return sentence
}

// switchFacts lists the first changes of setting.
func (r *Report) switchFacts() page.Facts {
	const most = 100
	facts := page.Facts{Title: "What the walk-forward followed"}
	followed := -1
	for _, s := range r.sweep.Result.WalkForward.Switches {
		if s.Setting == followed {
			continue
		}
		if len(facts.Pairs) == most {
			facts.Add("Later", "See walkforward.csv.")
			break
		}
		followed = s.Setting
		facts.Add("After "+r.info.CloseName(s.Close), text.Printable(r.sweep.Label(s.Setting)))
	}
	return facts
}

func (r *Report) writeWalkForward(ctx context.Context, out io.Writer) error {
	csv := table.NewCSV(out, r.info.Heading, "wealth", "benchmark_wealth", "setting", "train_from", "train_to")
	w := r.sweep.Result.WalkForward
	if w == nil { // the history is too short
		return csv.Flush()
	}
	wealth, benchmark := metrics.NumberOf(1), metrics.NumberOf(1)
	inUse := []string{w.Start, "", ""} // the last three columns
	for i := 0; i < len(w.Account.Growth) && csv.Err() == nil && ctx.Err() == nil; i++ {
		period := w.Opening + i + 1
		if s, found := w.InUse(period); found && s.Close == period-1 {
			inUse = []string{r.sweep.Label(s.Setting), r.info.CloseName(s.TrainedFrom + 1), r.info.CloseName(s.TrainedTo)}
		}
		wealth.Multiply(w.Account.Growth[i])
		benchmark.Multiply(w.Benchmark.Growth[i])
		csv.Verbatim(r.info.CloseName(period))
		csv.Number(wealth)
		csv.Number(benchmark)
		csv.Text(inUse...)
		csv.EndRow()
	}
	return csv.Flush()
}
