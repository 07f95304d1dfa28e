package reports

import (
	"testing"

	"example.com/backtest/engine"
	"example.com/backtest/research"
)

func TestComparisonPageDrawsEachDataSetAndKeepsNamesAsText(t *testing.T) {
	c := Comparison{RankBy: research.ByWealth}
	for name, specs := range map[string]string{"</script><b>": "eg,bah", "plain": "eg,crp,bah"} {
		set, err := New(Run{Result: play(t, synthetic(t, "gbm", 3, 60), specs, engine.Options{Benchmark: "bah"})}).DataSet(t.Context(), name)
		check(t, err)
		c.DataSets = append(c.DataSets, set)
	}
	page := openTab(startBrowser(t), t, published(t, NewComparison(c), HTML), 1280)
	page.expect(`all("figure .uplot").length`, "2")
	page.expect(`all("figure h3").map((title) => title.textContent).sort().join()`, "Final wealth on </script><b>,Final wealth on plain")
	page.expect(`all("#results .chosen .best").length`, "2")
	page.expect(`all("#results .chosen tbody th span")[2].textContent`, "crp (not ranked)")
	page.click("#show-none")
	page.expect(`all("figure .uplot").length`, "0")
}
