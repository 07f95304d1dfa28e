package sweepreport

import (
	"fmt"
	"math"
	"slices"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/runinfo"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/research"
)

func (r *Report) setting(index int) wording.FinalWealth {
	return finalWealth(r.sweep.Label(index), r.sweep.Result.Scores[index].LogWealth)
}

func (r *Report) benchmark() wording.FinalWealth {
	o := r.sweep.Result.Benchmark
	return finalWealth(o.Label, o.LogWealth)
}

func finalWealth(label string, logWealth float64) wording.FinalWealth {
	return wording.FinalWealth{Label: text.Printable(label), Wealth: metrics.Exp(logWealth)}
}

// headline gives the result to go by: that of the walk-forward if it was asked for, and else the winner's.
func (r *Report) headline() string {
	if leaks := r.leaks(); leaks != "" { // no test of luck means anything then
		winner := r.setting(r.sweep.Result.Winner)
		return leaks + " The winner, " + winner.Label + ", " + winner.Against(r.benchmark()) + "."
	}
	if r.hasWindows() {
		return r.walkForwardHeadline()
	}
	return r.describeWinner()
}

func (r *Report) leaks() string { return wording.DescribeLeaks(r.sweep.Signals) }

func (r *Report) describeWinner() string {
	result, f := r.sweep.Result, r.found
	winner := r.setting(result.Winner)
	settings := text.Count(len(result.Scores), "setting")
	measure := wording.MeasureName(result.RankBy)
	subject := fmt.Sprintf("%s, the best of %s by %s,", winner.Label, settings, measure)
	switch {
	case len(result.Scores) == 1:
		subject = winner.Label + ", the only setting,"
	case f.Ruined == len(result.Scores):
		return "Every setting " + winner.Against(r.benchmark()) + "."
	case !f.Ranked:
		subject = fmt.Sprintf("No setting can be ranked by %s. The first, %s,", measure, winner.Label)
	case f.Ties > 0:
		subject = fmt.Sprintf("%s, one of %d that tie as the best of %s by %s,", winner.Label, f.Ties+1, settings, measure)
	}
	headline := subject + " " + winner.Against(r.benchmark()) + ". " + r.judgement()
	if f.Lead.Standing == findings.Ahead {
		headline += wording.RiskCaveat(f.Risk)
	}
	return headline
}

func (r *Report) judgement() string {
	f, benchmark := r.found, r.benchmark().Label
	lead := "lead"
	if r.sweep.Experiment.EarlierFormat == 1 {
		lead = "lead in mean return"
	}
	switch f.Lead.Verdict {
	case findings.NoLead:
		return r.describeNoLead()
	case findings.BenchmarkRuined:
		return "A lead that rests on one total loss cannot be tested for luck."
	case findings.LostLess:
		return "It lost money, though less than " + benchmark + " did."
	case findings.Untested:
		return "Its lead has not been tested for luck."
	case findings.CouldBeExposure:
		return "Its " + lead + " " + wording.ExposureDoubt + "."
	case findings.MoreThanLuck:
		return "Its " + lead + " is more than luck" + describeDissent(f.Dissent) + "."
	default:
		return "Its " + lead + " could be luck" + describeDissent(f.Dissent) + "."
	}
}

// describeNoLead is the judgement of a winner that did not end with more wealth than the benchmark.
func (r *Report) describeNoLead() string {
	result, f, benchmark := r.sweep.Result, r.found, r.benchmark().Label
	measure := wording.MeasureName(result.RankBy)
	inWealth := "No setting beat " + benchmark + " in wealth"
	if f.Ahead > 0 {
		inWealth = fmt.Sprintf("It did not beat %s in wealth, though %s did", benchmark, text.Count(f.Ahead, "other setting"))
	}
	switch {
	case f.Measure != nil && *f.Measure == findings.Ahead:
		return fmt.Sprintf("It beat %s by %s, %s, which is not tested for luck. %s.", benchmark, measure, r.measureFigures(), inWealth)
	case f.Measure != nil && f.Ahead == 0:
		return inWealth + " or by " + measure + "."
	}
	return inWealth + "."
}

// measureFigures sets the winner's figure by the ranking's measure beside the benchmark's.
func (r *Report) measureFigures() string {
	result, m := r.sweep.Result, r.sweep.Result.RankBy.Metric()
	value, benchmark := m.Of(new(result.Figures(result.Winner))).Float(), m.Of(new(result.FiguresOf(result.Benchmark))).Float()
	own, other := wording.Figures(m.Display, value, benchmark)
	if math.IsNaN(value) {
		own = "no risk to divide by"
	}
	return "with " + own + " against " + other
}

func describeDissent(tests []findings.Test) string {
	var names []string
	for _, test := range tests {
		names = append(names, [...]string{
			findings.DeflatedSharpe: "the deflated Sharpe ratio",
			findings.Overfitting:    "the probability of overfitting",
			findings.WalkForward:    "the walk-forward",
		}[test])
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return ", but " + names[0] + " disagrees"
	default:
		return ", but " + text.And(names) + " disagree"
	}
}

// evidence returns each test in plain words.
func (r *Report) evidence() (sentences []string) {
	result, lead := r.sweep.Result, r.found.Lead
	if r.leaks() != "" {
		return r.sweep.Caveats
	}
	if r.hasWindows() {
		sentences = []string{r.describeWalkForward(), "With hindsight, over the whole history: " + r.describeWinner()}
	}
	if m := r.found.Measure; m != nil && *m == findings.Behind && lead.Standing == findings.Ahead {
		sentences = append(sentences, fmt.Sprintf("By %s the winner is behind %s, %s.",
			wording.MeasureName(result.RankBy), r.benchmark().Label, r.measureFigures()))
	}
	if lead.Standing == findings.Ahead && !math.IsNaN(lead.PValue) {
		outcome := "fails the test of luck: its p-value, %s, is not under %g."
		if lead.PValue < research.Significance {
			outcome = "passes the test of luck: its p-value, %s, is under %g."
		}
		sentences = append(sentences, fmt.Sprintf("Allowing for %s, the winner's lead in %s "+outcome,
			text.Count(len(result.Scores), "setting"), r.tested(), wording.PValue(lead.PValue), research.Significance))
	}
	if e := lead.EqualWeights; e != nil {
		sentences = append(sentences, wording.DescribeEqualWeights(e, r.setting(result.Winner), result.Rules))
	}
	if risk := r.found.Risk; risk != nil && lead.Standing == findings.Ahead {
		winner, tried := r.setting(result.Winner).Label, len(result.Scores)
		sentences = append(sentences, wording.DescribeSharpe(risk, winner, r.benchmark().Label, tried))
		sentences = append(sentences, wording.DescribeAlpha(risk, winner, result.Unlevered != nil, tried)...)
	}
	sentences = append(sentences, r.info.DescribeRuins(result.WinnerInDetail, result.Benchmark)...)
	if r.found.OtherPasses {
		leader := r.setting(result.Validation.MostSignificant)
		sentences = append(sentences, fmt.Sprintf("Another setting passes the test of its lead in %s (p-value %s): %s %s.",
			r.tested(), wording.PValue(result.Validation.SPAPValue), leader.Label, leader.Against(r.benchmark())))
		if r.found.Risk != nil {
			sentences = append(sentences, "That test does not allow for leverage or exposure to the market.")
		}
	}
	if deflated := result.DeflatedSharpe(result.Winner); !math.IsNaN(deflated) {
		expected := wording.Figure(metrics.Decimal, result.ExpectedMaxSharpe)
		bar := expected + ", which the best of so many would show if none were better than " + r.benchmark().Label
		if len(result.Scores) == 1 {
			bar = expected + ", that of " + r.benchmark().Label
			if math.IsNaN(result.FiguresOf(result.Benchmark).Sharpe) {
				bar = expected
			}
		}
		probability := wording.Figure(metrics.Probability, deflated)
		if deflated > 0.999 {
			probability = ">0.999"
		}
		sentences = append(sentences, fmt.Sprintf("The winner's Sharpe ratio is %s. The probability is %s that it is truly above %s.",
			wording.Figure(metrics.Decimal, result.Scores[result.Winner].Sharpe), probability, bar))
	}
	if v := result.Validation; v != nil && !math.IsNaN(v.PBO) {
		sentences = append(sentences, r.describeOverfitting(v.PBO))
	}
	if result.WalkForward != nil && !r.hasWindows() {
		sentences = append(sentences, r.describeWalkForward())
	}
	winner := result.WinnerInDetail
	return slices.Concat(sentences, runinfo.DescribeBorrowing(winner), runinfo.DescribeBindings(winner), r.info.Caveats)
}

func (r *Report) describeOverfitting(pbo float64) string {
	sentence := fmt.Sprintf("The best setting by %s in one half of the history is below the median setting "+
		"in the other half %s of the time, a tie counting as half.",
		r.measureIn(research.Ranking.InFolds), wording.Figure(metrics.Percent, pbo))
	if r.found.Lead.Standing != findings.Ahead {
		sentence += " That only compares the settings with each other, and does not show that any of them is good."
	}
	return sentence
}

func (r *Report) tested() string {
	if r.sweep.Experiment.EarlierFormat == 1 {
		return "mean return"
	}
	return "log returns"
}

// measureIn names the measure that ranks the settings on a part of the history. That is the sweep's own measure,
// unless it cannot be computed on such a part.
func (r *Report) measureIn(part func(research.Ranking) (_ research.Ranking, same bool)) string {
	if other, same := part(r.sweep.Result.RankBy); !same {
		return wording.MeasureName(other)
	}
	return wording.MeasureName(r.sweep.Result.RankBy)
}
