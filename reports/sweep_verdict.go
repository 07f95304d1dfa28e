package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/research"
)

func (r *SweepReport) setting(index int) account {
	return account{text.Printable(r.sweep.Label(index)), metrics.Exp(r.sweep.Result.Scores[index].LogWealth)}
}

func (r *SweepReport) benchmark() account {
	o := r.sweep.Result.Benchmark
	return account{text.Printable(o.Label), metrics.Exp(o.LogWealth)}
}

// measureName returns a ranking's measure as it stands in a sentence.
func measureName(k research.Ranking) string {
	switch title := k.Metric().Title; title {
	case "Sharpe", "Sortino", "Calmar":
		return title + " ratio"
	case "Deflated Sharpe":
		return "deflated Sharpe ratio"
	case "CAGR":
		return title
	default:
		return strings.ToLower(title)
	}
}

func (r *SweepReport) headline() string {
	result, f := r.sweep.Result, r.found
	winner, settings, measure := r.setting(result.Winner), text.Count(len(result.Scores), "setting"), measureName(result.RankBy)
	subject := fmt.Sprintf("%s, the best of %s by %s,", winner.label, settings, measure)
	switch {
	case len(result.Scores) == 1:
		subject = winner.label + ", the only setting,"
	case f.Ruined == len(result.Scores):
		return "Every setting " + winner.against(r.benchmark()) + "."
	case !f.Ranked:
		subject = fmt.Sprintf("No setting can be ranked by %s. The first, %s,", measure, winner.label)
	case f.Ties > 0:
		subject = fmt.Sprintf("%s, one of %d that tie as the best of %s by %s,", winner.label, f.Ties+1, settings, measure)
	}
	return subject + " " + winner.against(r.benchmark()) + ". " + r.judgement()
}

func (r *SweepReport) judgement() string {
	f, benchmark := r.found, r.benchmark().label
	lead := "lead"
	if r.sweep.Experiment.EarlierFormat == 1 {
		lead = "lead in mean return"
	}
	switch f.Lead.Verdict {
	case findings.NoLead:
		if f.Ahead == 0 {
			return "No setting beat " + benchmark + "."
		}
		return fmt.Sprintf("It did not beat %s, though %s did.", benchmark, text.Count(f.Ahead, "other setting"))
	case findings.BenchmarkRuined:
		return "A lead that rests on one total loss cannot be tested for luck."
	case findings.LostLess:
		return "It lost money, though less than " + benchmark + " did."
	case findings.Untested:
		return "Its lead has not been tested for luck."
	case findings.MoreThanLuck:
		return "Its " + lead + " is more than luck" + describeDissent(f.Dissent) + "."
	default:
		return "Its " + lead + " could be luck" + describeDissent(f.Dissent) + "."
	}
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
	switch last := len(names) - 1; last {
	case -1:
		return ""
	case 0:
		return ", but " + names[0] + " disagrees"
	default:
		return ", but " + strings.Join(names[:last], ", ") + " and " + names[last] + " disagree"
	}
}

// evidence returns each test in plain words.
func (r *SweepReport) evidence() (sentences []string) {
	result, lead := r.sweep.Result, r.found.Lead
	if lead.Standing == findings.Ahead && !math.IsNaN(lead.PValue) {
		outcome := "fails the test of luck: its p-value, %s, is not under %g."
		if lead.PValue < research.Significance {
			outcome = "passes the test of luck: its p-value, %s, is under %g."
		}
		sentences = append(sentences, fmt.Sprintf("Allowing for %s, its lead in %s "+outcome,
			text.Count(len(result.Scores), "setting"), r.tested(), pValueText(lead.PValue), research.Significance))
	}
	if e := lead.EqualWeights; e != nil {
		sentences = append(sentences, describeEqualWeights(e, r.setting(result.Winner), result.Rules))
	}
	if r.found.OtherPasses {
		leader := r.setting(result.Validation.MostSignificant)
		sentences = append(sentences, fmt.Sprintf("Another setting passes the test of its lead in %s (p-value %s): %s %s.",
			r.tested(), pValueText(result.Validation.SPAPValue), leader.label, leader.against(r.benchmark())))
	}
	if deflated := result.DeflatedSharpe(result.Winner); !math.IsNaN(deflated) {
		bar := fmt.Sprintf("%s, which the best of so many would show if none were better than %s", figure(metrics.Decimal, result.ExpectedMaxSharpe), r.benchmark().label)
		if len(result.Scores) == 1 {
			bar = figure(metrics.Decimal, result.ExpectedMaxSharpe) + ", that of " + r.benchmark().label
		}
		probability := figure(metrics.Probability, deflated)
		if deflated > 0.999 {
			probability = ">0.999"
		}
		sentences = append(sentences, fmt.Sprintf("The winner's Sharpe ratio is %s. The probability is %s that it is truly above %s.",
			figure(metrics.Decimal, result.Scores[result.Winner].Sharpe), probability, bar))
	}
	if v := result.Validation; v != nil && !math.IsNaN(v.PBO) {
		sentences = append(sentences, fmt.Sprintf("The best setting by %s in one half of the history is below the median setting in the other half %s of the time, a tie counting as half.",
			r.measureIn(research.Ranking.InFolds), figure(metrics.Percent, v.PBO)))
	}
	if result.WalkForward != nil {
		sentences = append(sentences, r.describeWalkForward())
	}
	return slices.Concat(sentences, describeBindings(result.WinnerInDetail), r.caveats)
}

func (r *SweepReport) tested() string {
	if r.sweep.Experiment.EarlierFormat == 1 {
		return "mean return"
	}
	return "log returns"
}

// measureIn names the sweep's measure, or what stands in for it in a part of the history.
func (r *SweepReport) measureIn(part func(research.Ranking) (_ research.Ranking, same bool)) string {
	if other, same := part(r.sweep.Result.RankBy); !same {
		return measureName(other)
	}
	return measureName(r.sweep.Result.RankBy)
}
