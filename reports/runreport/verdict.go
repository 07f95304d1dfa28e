package runreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/engine/record"
	"example.com/backtest/internal/text"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/runinfo"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/table"
	"example.com/backtest/research"
)

func (r *Report) winner() *table.Row { return &r.summary.Rows[r.found.Winner] }

func finalWealth(row *table.Row) wording.FinalWealth {
	return wording.FinalWealth{Label: text.Printable(row.Label), Wealth: row.FinalWealth}
}

func (r *Report) rowOf(o *engine.Outcome) *table.Row {
	return &r.summary.Rows[slices.Index(r.result.Outcomes, o)]
}

func (r *Report) benchmark() wording.FinalWealth { return finalWealth(r.rowOf(r.result.Benchmark)) }

// leads reports that the winner is ahead of the benchmark, in wealth or by the ranking's measure.
func (r *Report) leads() bool {
	f := r.found
	return f.Lead != nil && f.Lead.Standing == findings.Ahead || f.Measure != nil && f.Measure.Standing == findings.Ahead
}

func (r *Report) headline() string {
	return strings.TrimSpace(wording.DescribeLeaks(r.run.Signals) + " " + r.describeOutcome())
}

func (r *Report) describeOutcome() string {
	f := r.found
	switch {
	case !f.RankBy.IsWealth():
		return r.headlineByMeasure()
	case f.Unranked != 0:
		return "No strategy can be ranked by " + wording.MeasureName(f.Unranked) + ", so wealth decides. " + r.headlineByWealth()
	}
	return r.headlineByWealth()
}

func (r *Report) headlineByWealth() string {
	headline := r.describeWinner()
	if r.leads() {
		headline += cmp.Or(wording.RiskCaveat(r.found.Risk), r.judge(r.found.Lead.Verdict))
	}
	if o := r.found.Baseline; o != nil {
		wealth, _ := wording.Wealths(metrics.Compound(o.Growth), r.winner().FinalWealth)
		return fmt.Sprintf("%s The baseline %s, which does not count as a strategy, ended higher, at %s.",
			headline, text.Printable(o.Label), wealth)
	}
	return headline
}

func (r *Report) describeWinner() string {
	f, winner := r.found, finalWealth(r.winner())
	subject := winner.Label
	if f.Ties > 0 {
		subject += " and " + text.Count(f.Ties, "other")
	}
	predicate := winner.Alone()
	if f.Lead != nil {
		predicate = winner.Against(r.benchmark())
	}
	switch {
	case f.Strategies > 1 && winner.Ruined():
		return "Every strategy " + predicate + "."
	case f.Lead != nil && f.Lead.Standing != findings.Ahead && f.Strategies > f.Ties+1:
		return fmt.Sprintf("No strategy beat %s. The closest, %s, %s.", r.benchmark().Label, subject, predicate)
	case f.Lead != nil && f.Lead.Standing != findings.Ahead:
		return fmt.Sprintf("No strategy beat %s: %s %s.", r.benchmark().Label, subject, predicate)
	case f.Strategies > f.Ties+1:
		return fmt.Sprintf("%s ended highest and %s.", subject, predicate)
	}
	return subject + " " + predicate + "."
}

// evidence returns the main reasons to believe the headline, or not.
func (r *Report) evidence() (sentences []string) {
	f, winner := r.found, r.winner()
	sentences = r.describeMeasureLead()
	if f.Lead != nil && f.Lead.Standing == findings.Ahead && !r.ranksBySharpe() {
		sentences = append(sentences, r.describeVerdict(f.Lead.Verdict, f.Lead.PValue, "log returns"))
		if e := f.Lead.EqualWeights; e != nil {
			sentences = append(sentences, wording.DescribeEqualWeights(e, finalWealth(winner), r.result.Rules))
		}
	}
	sentences = append(sentences, r.describeRisk()...)
	factors := r.describeFactors()
	if wording.DescribeLeaks(r.run.Signals) != "" {
		sentences, factors = nil, nil // tests of luck mean nothing for a signal that knows the future
	}
	sentences = slices.Concat(sentences, r.describeSignals(), factors, runinfo.DescribeBorrowing(r.result.Outcomes[f.Winner]))
	ruins := r.info.DescribeRuins(r.result.Outcomes...)
	if winner.Reference {
		return append(sentences, ruins...)
	}
	sentences = append(sentences, r.describeOtherTerms()...)
	return slices.Concat(sentences, runinfo.DescribeBindings(r.result.Outcomes[r.found.Winner]), r.describeCash(), ruins)
}

// describeOtherTerms says how the winner does later, at other fees and at other sizes.
func (r *Report) describeOtherTerms() []string {
	f, winner := r.found, r.winner()
	label, detail := text.Printable(winner.Label), r.result.Outcomes[f.Winner].Detail
	late, costly := metrics.Wealth.Text(winner.LateWealth), metrics.Wealth.Text(winner.CostlyWealth)
	fee := "a fee of " + wording.BasisPoints(metrics.CostlyFee) + " bp"
	if rules := r.result.Rules; rules.HasFees() && (rules.Fee != metrics.CostlyFee || len(rules.AssetFees) > 0) {
		fee += " in place of the run's"
	}
	if r.hasImpact() {
		fee += ", both after impact"
	}
	sentence := fmt.Sprintf("The targets of %s end at %s when traded one period later, and at %s with %s.", label, late, costly, fee)
	if detail.NotRerun {
		sentence = fmt.Sprintf("The targets of %s end at %s when traded one period later.", label, late)
	} else if detail.Reaction != record.ToNothing {
		sentence = fmt.Sprintf("%s reacts to its costs, so it was run again: "+
			"its targets end at %s when traded one period later, and at %s with %s.", label, late, costly, fee)
	}
	sentences := []string{sentence}
	if f.DelayTakesLead {
		sentences = append(sentences, "That delay takes their whole "+r.leadNoun()+" over "+r.benchmark().Label+".")
	}
	if f.Lead != nil && !r.lacksReruns() && (f.Fees != findings.NeverAhead || r.result.Rules.HasFees()) {
		sentences = append(sentences, r.describeFees())
	}
	if r.hasImpact() && !r.lacksReruns() {
		sentences = append(sentences, r.describeCapacity()...)
	}
	return append(sentences, r.describeNotRerun()...)
}

// lacksReruns reports that the winner or the benchmark has no figures at other costs.
func (r *Report) lacksReruns() bool {
	return r.result.Outcomes[r.found.Winner].Detail.NotRerun || r.result.Benchmark != nil && r.result.Benchmark.Detail.NotRerun
}

func (r *Report) describeNotRerun() (sentences []string) {
	for _, o := range r.result.Outcomes {
		if o.Detail.NotRerun {
			sentences = append(sentences, text.Printable(o.Label)+" has no figures at other costs: it reacts to its costs, so each figure "+
				"would take another run of your own program. Run it with another --fee to get one.")
		}
	}
	return sentences
}

// describeCash gives the mean share of cash of each strategy whose share does not round to 0.0%. With leverage, the
// table of exposures says more.
func (r *Report) describeCash() []string {
	if r.hasLeverage() {
		return nil
	}
	var shares []string
	for _, row := range r.summary.Rows {
		if row.MeanCash >= 0.0005 && !row.Hindsight {
			shares = append(shares, text.Printable(row.Label)+" "+wording.Figure(metrics.Percent, row.MeanCash))
		}
	}
	if shares == nil {
		return nil
	}
	return []string{"The mean share of cash was: " + strings.Join(shares, ", ") + "."}
}

// describeVerdict says what the winner's lead in some measure amounts to.
func (r *Report) describeVerdict(verdict findings.Verdict, pValue float64, measure string) string {
	benchmark := r.benchmark().Label
	subject := "The lead of " + text.Printable(r.winner().Label)
	allowing := "if nothing else was tried"
	if r.found.Strategies > 1 {
		allowing = "as the best of " + text.Count(r.found.Strategies, "strategy") + " set against " + benchmark
	}
	switch verdict {
	case findings.BenchmarkRuined:
		return subject + " rests on one event, the total loss of " + benchmark + ", and cannot be tested for luck."
	case findings.LostLess:
		return text.Printable(r.winner().Label) + " lost money, though less than " + benchmark + " did."
	case findings.Untested:
		return fmt.Sprintf("%s is not tested for luck, which takes %d periods.", subject, research.MinValidatedPeriods)
	case findings.MoreThanLuck:
		return fmt.Sprintf("%s in %s is unlikely to be luck (p-value %s, %s).", subject, measure, wording.PValue(pValue), allowing)
	case findings.CouldBeExposure:
		return fmt.Sprintf("%s in %s is significant (p-value %s, %s), but it %s.",
			subject, measure, wording.PValue(pValue), allowing, wording.ExposureDoubt)
	default:
		return fmt.Sprintf("%s in %s could be luck (p-value %s, %s).", subject, measure, wording.PValue(pValue), allowing)
	}
}

// breakEvenWords gives the winner's break-even fee. If the next fee that was tried ruins the winner, or leaves it level
// with the benchmark, only the two fees around the break-even fee are known.
func (r *Report) breakEvenWords() string {
	fees, breakEven := record.FeeLevels(), r.winner().BreakEvenFee
	next := slices.IndexFunc(fees, func(fee float64) bool { return fee >= breakEven })
	if next > 0 {
		own := r.result.Outcomes[r.found.Winner].Detail.FeeLogWealth[next]
		if findings.Ruined(own) || metrics.IsTie(own-r.result.Benchmark.Detail.FeeLogWealth[next]) {
			return "between " + wording.BasisPoints(fees[next-1]) + " and " + wording.BasisPoints(fees[next]) + " bp"
		}
	}
	return wording.Figure(metrics.BasisPoints, breakEven)
}

func (r *Report) describeFees() string {
	benchmark, breakEven := r.benchmark().Label, r.breakEvenWords()
	lead, ahead, free := r.leadNoun(), benchmark, "fees"
	if !r.found.RankBy.IsWealth() {
		ahead += " in wealth"
	}
	if r.hasImpact() {
		free = "fees, but with impact,"
	}
	switch r.found.Fees {
	case findings.AheadByFees:
		return fmt.Sprintf("Without %s they have no %s over %s: fees cost %[3]s more.", free, lead, benchmark)
	case findings.AheadUntil:
		if len(r.result.Rules.AssetFees) > 0 {
			breakEven += " in place of the run's"
		}
		return fmt.Sprintf("Their %s over %s is gone at a fee of %s.", lead, benchmark, breakEven)
	case findings.AheadAtAnyFee:
		highest := wording.BasisPoints(slices.Max(record.FeeLevels()))
		return fmt.Sprintf("Their %s over %s outlasts a fee of %s bp.", lead, benchmark, highest)
	case findings.PastBreakEven:
		return fmt.Sprintf("Without %s they lead %s, but that lead is gone at %s, and the run pays %s bp.",
			free, ahead, breakEven, wording.BasisPoints(r.result.Rules.Fee))
	case findings.FeesTookLead:
		return "Without " + free + " they lead " + ahead + ", but the run's fees take all of that lead."
	case findings.AheadEitherWay:
		return "They lead " + ahead + " without fees too."
	default:
		return "Even without " + free + " they have no " + lead + " over " + benchmark + "."
	}
}

// remarks returns what only the page has room for.
func (r *Report) remarks() (sentences []string) {
	winner := r.winner()
	label := text.Printable(winner.Label)
	if winner.MaxDrawdown > 0 && !finalWealth(winner).Ruined() {
		sentences = append(sentences, fmt.Sprintf("The worst fall of %s from a peak was %s, and its longest spell below a peak was %s.",
			label, wording.Figure(metrics.Percent, winner.MaxDrawdown), text.Count(winner.LongestDrawdown, "period")))
	}
	if s := r.survival(r.found.Winner); s.TopAsset != "" && len(r.result.Market.Assets) > 1 {
		sentences = append(sentences, fmt.Sprintf("%s gained most on %s, which made %s of what all its gaining assets made before %s.",
			label, text.Printable(s.TopAsset), metrics.Percent.Text(s.TopShare), r.info.Costs()))
	}
	if r.info.Basis.Years(r.info.Periods) < 0.5 {
		sentences = append(sentences, "The history is under half a year long, so the yearly figures are extrapolated.")
	}
	return sentences
}
