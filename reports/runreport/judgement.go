package runreport

import (
	"example.com/backtest/reports/findings"
	"example.com/backtest/reports/internal/wording"
)

// judge says in a few words whether to believe a lead. It follows the headline's first sentence, and the evidence
// gives the figures.
func (r *Report) judge(verdict findings.Verdict) string {
	if wording.DescribeLeaks(r.run.Signals) != "" { // no test of luck means anything then
		return ""
	}
	switch verdict {
	case findings.LostLess:
		if r.ranksBySharpe() {
			return " That lead is not tested, as its ratio is not above 0."
		}
		return " It still lost money."
	case findings.Luck:
		return " That lead could be luck."
	case findings.CouldBeExposure:
		return " That lead " + wording.ExposureDoubt + "."
	case findings.Untested, findings.BenchmarkRuined:
		return " That lead is not tested for luck."
	case findings.MoreThanLuck:
		if r.found.DelayTakesLead && r.found.RankBy.IsWealth() {
			return " That lead is unlikely to be luck, but it is gone if each trade comes one period later."
		}
		return " That lead is unlikely to be luck."
	}
	return ""
}
