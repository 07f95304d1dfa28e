package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

// agrees fails unless a reading is a figure to four digits, or within some slack of it.
func (p tab) agrees(what, reading string, want, slack float64) {
	p.t.Helper()
	text, inPercent := strings.CutSuffix(reading, "%")
	got := number(p.t, text)
	if inPercent {
		got /= 100
	}
	if !(math.Abs(got-want) <= 5.1e-4*math.Abs(want)+slack) {
		p.t.Errorf("%s reads %s, and the file has %g", what, reading, want)
	}
}

func (p tab) pointAt(selector string, share float64) {
	p.t.Helper()
	x, y := p.at(selector, share)
	p.do(chromedp.MouseEvent("mouseMoved", x, y))
}

func floats(t *testing.T, texts []string) (values []float64) {
	for _, text := range texts {
		values = append(values, number(t, text))
	}
	return values
}

func TestTooltipsOverTimeAgreeWithTheFiles(t *testing.T) {
	chromium := startBrowser(t)
	for _, periods := range []int{9000, 40_000} {
		t.Run(fmt.Sprint(periods), func(t *testing.T) {
			m := synthetic(t, "mean-reversion", 3, periods)
			dir := written(t, Run{Result: play(t, m, "olmar", engine.Options{Rules: engine.Rules{Fee: 0.001, ScoreFrom: 7}})}, HTML, CSV)
			p, wealth, regret := openTab(chromium, t, dir, 1200), readCSV(t, dir, "wealth.csv"), readCSV(t, dir, "regret.csv")
			p.expect(fmt.Sprint(`charts[0].data[0].length > `, periods-7), fmt.Sprint(periods == 9000))
			compare := func(id string) int {
				date, readings := p.tooltip()
				row := slices.Index(wealth["date"], date)
				for label, reading := range readings {
					own := floats(t, wealth[label][:row+1])
					want := map[string]float64{"wealth": own[row], "regret": number(t, regret[label][row]), "drawdown": own[row]/max(slices.Max(own), 1) - 1}
					p.agrees(id+" of "+label+" at "+date, reading, want[id], map[string]float64{"regret": 2e-5, "drawdown": 7e-5}[id])
				}
				return row
			}
			for _, id := range []string{"wealth", "regret", "drawdown"} {
				for _, share := range []float64{0.13, 0.5, 0.87} {
					p.pointAt("#"+id+" .u-over", share)
					compare(id)
				}
			}
			p.pointAt("h1", 0)
			p.press("wealth", kb.End)
			for step := range 4 {
				if row := compare("wealth"); (periods == 9000 || step == 0) && row != periods-8-step {
					t.Errorf("%d steps from the end is row %d", step, row)
				}
				p.press("wealth", kb.ArrowLeft)
			}
			if periods == 9000 {
				months := readCSV(t, dir, "monthly.csv")
				p.choose("months", "olmar")
				p.press("months", kb.ArrowDown+kb.ArrowRight+kb.ArrowRight)
				heading, readings := p.tooltip()
				p.agrees(heading, readings["Monthly return"], number(t, months["olmar"][slices.Index(months["month"], "2021-03")]), 0)
				p.expect(`all("#tooltip strong")[0].textContent`, "Year 2021, Month Mar")
			}
		})
	}
}

func sweepOf(t *testing.T, m *data.Market, specs ...string) *SweepReport {
	grid, err := strategies.Builtin().ParseGrid(specs...)
	check(t, err)
	e := research.Experiment{Market: m, Specs: specs, Validate: true, Benchmark: engine.BuyAndHold()}
	s, err := e.Sweep(grid)
	check(t, err)
	part, err := s.Play(t.Context(), research.Whole(), nil)
	check(t, err)
	result, err := s.Combine(t.Context(), []*research.Part{part})
	check(t, err)
	return NewSweep(Sweep{Result: result, Experiment: e, Blocks: grid.Blocks(), Label: func(setting int) string {
		spec, _ := grid.At(setting)
		return spec.Label
	}})
}

func TestTooltipsOfASweepAgreeWithItsFiles(t *testing.T) {
	specs := []string{"olmar:window=30/2/10:eps=1.001..1.06@60", "pamr:eps=0.1..0.8@202:variant=1:c=2/1", "crp"}
	dir := published(t, sweepOf(t, synthetic(t, "mean-reversion", 4, 100), specs...), HTML, CSV)
	p, summary := openTab(startBrowser(t), t, dir, 1200), readCSV(t, dir, "summary.csv")
	within := func(label, value string) bool {
		from, to, isRange := strings.Cut(label, "–")
		if !isRange {
			return label == value
		}
		return value != "" && number(t, value) > number(t, from)-1e-3 && number(t, value) < number(t, to)+1e-3
	}
	compare := func(measure, column string, to, from func(float64) float64) {
		heading, readings := p.tooltip()
		words := strings.Fields(strings.ReplaceAll(heading, ",", "")) // two names, each with its values
		var sum, count float64
		for i, figure := range summary[column] {
			if within(words[1], summary[words[0]][i]) && within(words[3], summary[words[2]][i]) {
				sum, count = sum+to(number(t, figure)), count+1
			}
		}
		if count > 1 {
			measure += map[string]string{"sharpe": ", mean", "final_wealth": ", geometric mean"}[column] + " of a cell's settings"
		}
		p.agrees(heading, readings[measure], from(sum/count), 1e-5)
	}
	same := func(x float64) float64 { return x }
	for _, id := range []string{"map1", "map2"} {
		for _, share := range []float64{0.14, 0.25, 0.33} {
			p.pointAt("#"+id+" canvas", share)
			p.press(id, kb.ArrowUp)
			compare("Sharpe", "sharpe", same, same)
		}
		p.choose(id, "Final wealth")
		p.press(id, kb.End+kb.ArrowDown)
		compare("Final wealth", "final_wealth", math.Log, math.Exp)
	}
	p.expect(`all("#specs tbody th").length`, "3")

	forward := readCSV(t, dir, "walkforward.csv")
	p.pointAt("#walk-forward .u-over", 0.6)
	date, readings := p.tooltip()
	row := slices.Index(forward["date"], date)
	p.agrees(date, readings["walk-forward"], number(t, forward["wealth"][row]), 0)
	p.expect(`all("#tooltip .note").map((note) => note.textContent).join("")`, forward["setting"][row])
}

func TestWeightsAndLossesAreReadUnderTheirOwnLabels(t *testing.T) {
	chromium := startBrowser(t)
	t.Run("the step under the pointer", func(t *testing.T) {
		result := play(t, relatives(pair, 3, 1, 1, 9, 1, 1, 1, 1), "crp:weights=0.1/0.9,bah", engine.Options{})
		p := openTab(chromium, t, written(t, Run{Result: result}, HTML), 1200)
		const colour = `charts.at(-1).series.find((line) => line.label == "A").fill()`
		first := p.text(colour)
		p.choose("weights", "bah")
		p.expect(colour, first)
		for share, want := range map[float64]string{0.05: "During period 1 map[A:50.00% B:50.00%]", 0.3: "During period 2 map[A:75.00% B:25.00%]", 0.55: "During period 3 map[A:25.00% B:75.00%]"} {
			p.pointAt("#weights .u-over", share)
			if heading, readings := p.tooltip(); fmt.Sprint(heading, " ", readings) != want {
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
		check(t, err)
		p := openTab(chromium, t, written(t, Run{Result: play(t, m, "ftl", engine.Options{})}, HTML), 1200)
		for _, c := range []struct{ strategy, key, label, want string }{
			{"ftl", kb.End, "LATE", "100.00%"}, {"bah", kb.End, "other assets", "14.29%"}, {"best-stock", kb.Home, "not invested", "100.00%"},
		} {
			p.choose("weights", c.strategy)
			p.press("weights", c.key)
			if _, readings := p.tooltip(); readings[c.label] != c.want {
				t.Errorf("%s reads %v", c.strategy, readings)
			}
		}
	})
	t.Run("a total loss", func(t *testing.T) {
		result := play(t, relatives(pair, 2, 1, 0, 1, 1, 1), "crp:weights=1/0", engine.Options{})
		result.Outcomes[0].Label = "crp"
		p := openTab(chromium, t, written(t, Run{Result: result}, HTML), 1200)
		p.text(`CanvasRenderingContext2D.prototype.fillText = function (text, x, y) { (this.canvas.heights ??= {})[text] = y; }`)
		p.click("#show-all")
		for id, edge := range map[string]string{"wealth": "max", "regret": "min"} {
			heights := `all("#` + id + ` canvas")[0].heights`
			p.expect(heights+`["crp"] == Math.`+edge+`(...["crp", "bah", "bcrp", "best-stock"].map((label) => `+heights+`[label]))`, "true")
			p.press(id, kb.End)
			if _, readings := p.tooltip(); readings["crp"] != "total loss" {
				t.Errorf("%s reads %v", id, readings)
			}
		}
	})
}

func TestTheBarSearchesAndHidesNothing(t *testing.T) {
	p := openTab(startBrowser(t), t, written(t, Run{Result: play(t, synthetic(t, "gbm", 3, 40), "all", engine.Options{})}, HTML), 1000)
	const bar = `all("#switches")[0].getBoundingClientRect()`
	p.expect(`all("#switches button").map((b) => b.getBoundingClientRect()).filter((b) => b.top < `+bar+`.bottom - 1 && b.bottom > `+bar+`.bottom + 1).length`, "0")
	p.text(`scrollBy(0, all("#drawdown")[0].getBoundingClientRect().top - 20), all("#drawdown .save")[0].focus()`)
	p.expect(`document.activeElement.getBoundingClientRect().top > `+bar+`.bottom`, "true")
	p.do(chromedp.SendKeys(chromedp.CSS("#choice input"), "OLMA"+kb.Enter))
	p.expect(`all("#switches button").filter((b) => b.checkVisibility()).every((b) => b.title.includes("olma"))`, "true")
	p.expect(`charts[0].series.slice(1).every((line) => line.label.includes("olma")) && charts[0].series.length > 1`, "true")
}

func TestAGridThatLosesEverywhereHasNoBlue(t *testing.T) {
	m := relatives(pair, slices.Repeat([]float64{1.05, 0.99, 1.03, 0.98}, 20)...) // trends, which mean reversion fights
	p := openTab(startBrowser(t), t, published(t, sweepOf(t, m, "olmar:window=2..4:eps=2..5"), HTML), 1200)
	p.choose("map1", "Final wealth")
	p.text(`window.rgba = all("#map1 canvas")[0].getContext("2d").getImageData(0, 0, 1400, 220).data, 0`)
	const hues = `rgba.some((red, i) => i % 4 == 0 && rgba[i + 3] > 19 && ` // of pixels that are not all but clear
	p.expect(hues+`rgba[i + 2] > red + 60)`, "false")
	p.expect(hues+`red > rgba[i + 2] + 60)`, "true")
}
