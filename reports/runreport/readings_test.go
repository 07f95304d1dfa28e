package runreport

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/reporttest"
)

func floats(t *testing.T, texts []string) (values []float64) {
	for _, text := range texts {
		values = append(values, reporttest.Number(t, text))
	}
	return values
}

func TestTooltipsOverTimeAgreeWithTheFiles(t *testing.T) {
	chromium := reporttest.StartBrowser(t)
	for _, periods := range []int{9000, 40_000} {
		t.Run(fmt.Sprint(periods), func(t *testing.T) {
			m := reporttest.Synthetic(t, "mean-reversion", 3, periods)
			dir := written(t, Run{Result: reporttest.Play(t, m, "olmar",
				hindsight.Options{Rules: engine.Rules{Fee: 0.001, ScoreFrom: 7}})}, reports.HTML, reports.CSV)
			p, wealth, regret := reporttest.OpenTab(chromium, t, dir, 1200), reporttest.ReadCSV(t, dir, "wealth.csv"),
				reporttest.ReadCSV(t, dir, "regret.csv")
			p.Expect(fmt.Sprint(`charts[0].data[0].length > `, periods-7), fmt.Sprint(periods == 9000))
			compare := func(id string) int {
				date, readings := p.Tooltip()
				row := slices.Index(wealth["date"], date)
				for label, reading := range readings {
					own := floats(t, wealth[label][:row+1])
					want := map[string]float64{"wealth": own[row], "regret": reporttest.Number(t, regret[label][row]),
						"drawdown": own[row]/max(slices.Max(own), 1) - 1}
					p.Agrees(id+" of "+label+" at "+date, reading, want[id], map[string]float64{"regret": 2e-5, "drawdown": 7e-5}[id])
				}
				return row
			}
			for _, id := range []string{"wealth", "regret", "drawdown"} {
				for _, share := range []float64{0.13, 0.5, 0.87} {
					p.PointAt("#"+id+" .u-over", share)
					compare(id)
				}
			}
			p.PointAt("h1", 0)
			p.Press("wealth", kb.End)
			for step := range 4 {
				if row := compare("wealth"); (periods == 9000 || step == 0) && row != periods-8-step {
					t.Errorf("%d steps from the end is row %d", step, row)
				}
				p.Press("wealth", kb.ArrowLeft)
			}
			if periods == 9000 {
				months := reporttest.ReadCSV(t, dir, "monthly.csv")
				p.Choose("months", "olmar")
				p.Press("months", kb.ArrowDown+kb.ArrowRight+kb.ArrowRight)
				heading, readings := p.Tooltip()
				p.Agrees(heading, readings["Monthly return"],
					reporttest.Number(t, months["olmar"][slices.Index(months["month"], "2021-03")]), 0)
				p.Expect(`all("#tooltip strong")[0].textContent`, "Year 2021, Month Mar")
			}
		})
	}
}

func TestWeightsAndLossesAreReadUnderTheirOwnLabels(t *testing.T) {
	chromium := reporttest.StartBrowser(t)
	t.Run("the step under the pointer", func(t *testing.T) {
		result := reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 3, 1, 1, 9, 1, 1, 1, 1), "crp:weights=0.1/0.9,bah",
			hindsight.Options{})
		p := reporttest.OpenTab(chromium, t, written(t, Run{Result: result}, reports.HTML), 1200)
		const colour = `charts.at(-1).series.find((line) => line.label == "A").fill()`
		first := p.Text(colour)
		p.Choose("weights", "bah")
		p.Expect(colour, first)
		for share, want := range map[float64]string{0.05: "During period 1 map[A:50.00% B:50.00%]",
			0.3: "During period 2 map[A:75.00% B:25.00%]", 0.55: "During period 3 map[A:25.00% B:75.00%]"} {
			p.PointAt("#weights .u-over", share)
			if heading, readings := p.Tooltip(); fmt.Sprint(heading, " ", readings) != want {
				t.Errorf("at %g: %s %v", share, heading, readings)
			}
		}
	})
	t.Run("a late listing among many", func(t *testing.T) {
		prices := "A,B,C,D,E,F,G,H,I,J,K,L,M,N,LATE\n"
		for at := range 101 {
			prices += strings.Repeat("10,", 14) + map[int]string{98: "10", 99: "20", 100: "40"}[at] + "\n"
		}
		m, _, err := data.Load(t.Context(), []string{"-"}, data.Options{Kind: data.Prices, Stdin: strings.NewReader(prices)})
		reporttest.Check(t, err)
		p := reporttest.OpenTab(chromium, t, written(t, Run{Result: reporttest.Play(t, m, "ftl", hindsight.Options{})}, reports.HTML), 1200)
		for _, c := range []struct{ strategy, key, label, want string }{
			{"ftl", kb.End, "LATE", "100.00%"}, {"bah", kb.End, "other assets", "14.29%"},
			{"best-stock", kb.Home, "not invested", "100.00%"},
		} {
			p.Choose("weights", c.strategy)
			p.Press("weights", c.key)
			if _, readings := p.Tooltip(); readings[c.label] != c.want {
				t.Errorf("%s reads %v", c.strategy, readings)
			}
		}
	})
	t.Run("a total loss", func(t *testing.T) {
		result := reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 2, 1, 0, 1, 1, 1), "crp:weights=1/0", hindsight.Options{})
		result.Outcomes[0].Label = "crp"
		p := reporttest.OpenTab(chromium, t, written(t, Run{Result: result}, reports.HTML), 1200)
		p.Text(`CanvasRenderingContext2D.prototype.fillText = function (text, x, y) { (this.canvas.heights ??= {})[text] = y; }`)
		p.Click("#show-all")
		for id, edge := range map[string]string{"wealth": "max", "regret": "min"} {
			heights := `all("#` + id + ` canvas")[0].heights`
			p.Expect(heights+`["crp"] == Math.`+edge+`(...["crp", "bah", "bcrp", "best-stock"].map((label) => `+heights+`[label]))`, "true")
			p.Press(id, kb.End)
			if _, readings := p.Tooltip(); readings["crp"] != "total loss" {
				t.Errorf("%s reads %v", id, readings)
			}
		}
	})
}

func TestTheBarSearchesAndHidesNothing(t *testing.T) {
	p := reporttest.OpenTab(reporttest.StartBrowser(t), t,
		written(t, Run{Result: reporttest.Play(t, reporttest.Synthetic(t, "gbm", 3, 40), "all", hindsight.Options{})}, reports.HTML), 1000)
	const bar = `all("#switches")[0].getBoundingClientRect()`
	p.Expect(`all("#switches button").map((b) => b.getBoundingClientRect())
		.filter((b) => b.top < `+bar+`.bottom - 1 && b.bottom > `+bar+`.bottom + 1).length`, "0")
	p.Text(`scrollBy(0, all("#drawdown")[0].getBoundingClientRect().top - 20), all("#drawdown .save")[0].focus()`)
	p.Expect(`document.activeElement.getBoundingClientRect().top > `+bar+`.bottom`, "true")
	p.Do(chromedp.SendKeys(chromedp.CSS("#choice input"), "OLMA"+kb.Enter))
	p.Expect(`all("#switches button").filter((b) => b.checkVisibility()).every((b) => b.title.includes("olma"))`, "true")
	p.Expect(`charts[0].series.slice(1).every((line) => line.label.includes("olma")) && charts[0].series.length > 1`, "true")
}
