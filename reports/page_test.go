package reports

import (
	"bytes"
	"fmt"
	"image/png"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/metrics"
	"example.com/backtest/reports/page"
)

func TestThePageShowsEveryMetric(t *testing.T) {
	r := New(Run{Result: play(t, relatives(pair, 1, 2), "crp", engine.Options{})})
	for _, m := range metrics.Catalogue() {
		if !slices.ContainsFunc(r.metricTables(r.ranking(), "bah"), func(p page.Table) bool { return slices.Contains(p.Columns, page.ColumnOf(m)) }) {
			t.Errorf("no table has %s", m.Name)
		}
	}
}

func TestThePageInChromium(t *testing.T) {
	chromium := startBrowser(t)
	result := play(t, synthetic(t, "mean-reversion", 5, 600), "ogd,olmar,bah", engine.Options{})
	dir := written(t, Run{Result: result}, HTML)
	open := func(t *testing.T) tab { return openTab(chromium, t, dir, 1200) }

	t.Run("draws the run", func(t *testing.T) {
		p := open(t)
		p.expect(`all("figure .drawing canvas:not(.swatch)").length`, "10")
		p.expect(`charts[0].series.at(-1).label`, "olmar")
		p.expect(`(charts[0].data.at(-1).at(-1) * Math.LN10).toFixed(3)`, fmt.Sprintf("%.3f", result.Outcomes[1].LogWealth))
		p.expect(`charts[4].series.some((line) => line.label == "ogd bound")`, "true")
		p.expect(`charts.every((chart) => chart.axes.every((axis) => axis._values.length > 1))`, "true")
	})
	t.Run("sorts", func(t *testing.T) {
		p := open(t)
		const labels = `all(".chosen th[scope=row]").map((th) => th.textContent)`
		p.expect(labels, "olmar,ogd,bah,bcrp,best-stock")
		p.click(".chosen thead th:nth-child(2)")
		p.expect(labels, "bah,ogd,olmar,best-stock,bcrp")
		p.click(".chosen th[scope=col]:first-child")
		p.expect(labels, "bah,ogd,olmar,bcrp,best-stock")
		for range 2 { // bah has no break-even fee
			p.click(".chosen th[scope=col]:last-child")
			p.expect(labels+"[2]", "bah")
		}
		p.expect(`all("#tooltip:not([hidden])")[0].textContent`, metrics.Select("break_even_fee")[0].Definition)
		p.click(".tabs button:nth-child(2)")
		p.expect(`all(".panel").filter((panel) => panel.checkVisibility()).map((panel) => panel.firstChild.textContent)`, "Risk")
	})
	t.Run("switches", func(t *testing.T) {
		p := open(t)
		const drawn = `charts.filter((chart) => chart.series.some((line) => line.label == "olmar")).length`
		p.expect(drawn, "4") // the chart of anytime regret opens on the lowest bound
		p.choose("anytime", "all shown")
		p.expect(drawn, "5")
		p.click(`#switches [data-strategy="1"]`)
		p.expect(drawn, "0")
		p.click("#show-none")
		p.expect(`all(".empty").length`, "7")
		p.click("#show-all")
		p.expect(drawn, "5")
	})
	t.Run("zooms and shares the cursor", func(t *testing.T) {
		p := open(t)
		const shares = `[...new Set(charts.map(({scales: {x}}) => ((x.max - x.min) / (charts[0].data[0].at(-1) - charts[0].data[0][0])).toFixed(1)))]`
		from, y := p.at("#wealth .u-over", 0.2)
		to, _ := p.at("#wealth .u-over", 0.6)
		p.do(chromedp.DragAndDropXY(from, y, to, y))
		p.expect(shares, "0.4")
		p.expect(`charts[3].cursor.idx > 0 && Math.abs(charts[3].cursor.idx - charts[0].cursor.idx) < 2`, "true")
		p.expect(`all("#tooltip .reading").length`, "5")
		p.click(`#switches [data-strategy="0"]`)
		p.click(`[aria-label="Zoom in"]`)
		p.expect(shares, "0.2")
		p.do(chromedp.DoubleClick(chromedp.CSS("#wealth .u-over")))
		p.expect(shares, "1.0")
	})
	t.Run("saves images", func(t *testing.T) {
		p, downloads := open(t), t.TempDir()
		_, err := chromedp.Call(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
			Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: downloads, EventsEnabled: new(true),
		})
		check(t, err)
		p.turnDark()
		for _, id := range []string{"wealth", "years"} {
			done := func(e browser.EventDownloadProgress) bool { return e.State == browser.DownloadProgressStateCompleted }
			_, err := chromedp.Run(p.ctx, chromedp.WaitEvent(browser.DownloadProgress, done, chromedp.MouseClickXY(p.at("#"+id+" .save", 0.5))))
			check(t, err)
			image, err := png.Decode(strings.NewReader(readFile(t, downloads, id+".png")))
			check(t, err)
			if red, _, _, _ := image.At(1, 1).RGBA(); image.Bounds().Dx() < 2000 || red != 0xffff {
				t.Errorf("%s.png is %d wide, on %v", id, image.Bounds().Dx(), image.At(1, 1))
			}
		}
	})
	t.Run("turns dark, and prints light", func(t *testing.T) {
		p := open(t)
		const colour = `charts[0].series.at(-1).stroke()`
		light := p.text(colour)
		p.turnDark()
		if p.text(colour) == light {
			t.Error("the charts stay light")
		}
		p.text(`addEventListener("beforeprint", () => window.printed = [uPlot.sync("time").plots[0]].map((c) => [c.width, c.series.at(-1).stroke()]))`)
		pdf, err := chromedp.Run(p.ctx, chromedp.PrintToPDF())
		if check(t, err); !bytes.Contains(pdf, []byte("/Image")) {
			t.Error("the print has no chart")
		}
		p.expect("printed", "690,"+light)
		if !strings.Contains(p.printedText(), "Weights over time: olmar") {
			t.Error("the print does not say whose the weights are")
		}
	})
	t.Run("repeats a table's head on every printed page", func(t *testing.T) {
		p := openTab(chromium, t, written(t, Run{Result: play(t, synthetic(t, "gbm", 3, 40), "all", engine.Options{})}, HTML), 1200)
		if second := strings.Split(p.printedText(), "\f")[1]; !regexp.MustCompile(`(?s)^\s*Overview.{0,400}CAGR`).MatchString(second) {
			t.Errorf("the second page starts with %.300s", second)
		}
	})
	t.Run("keeps names as text", func(t *testing.T) {
		const name = `</script><i class="leak">&amp;'`
		result := play(t, relatives([]string{name, "B"}, 2, 1, 1.5, 1), "crp", engine.Options{Benchmark: name})
		result.Outcomes[0].Label = name
		p := openTab(chromium, t, written(t, Run{
			Result: result, Reading: &data.Reading{Inputs: []data.Input{{Name: "</title>" + name}}, Notes: []string{name}},
			Command: []string{name}, Version: name, Flags: []NamedValue{{name, name}}, Strategies: []StrategyInfo{{Label: name, Parameters: []NamedValue{{name, name}}}},
		}, HTML), 1200)
		p.expect(`all(".leak").length`, "0")
		p.expect(`all("th[scope=row], #switches [data-strategy], .legend span, option").filter((e) => e.textContent == `+strconv.Quote(name)+`).length`, "15")
	})

	extreme := slices.Concat(slices.Repeat([]float64{1e300, 1e-300}, 5), []float64{1e-300, 1e300, 1, 1})
	for name, result := range map[string]*engine.Result{
		"one period":      play(t, relatives(pair[:1], 1.1), "bah", engine.Options{}),
		"flat":            play(t, relatives(pair, slices.Repeat([]float64{1}, 40)...), "default", engine.Options{}),
		"ruin":            play(t, relatives(pair, 1.1, 0.9, 0, 0, 1, 1), "default", engine.Options{}),
		"extreme":         play(t, relatives(pair, extreme...), "default", engine.Options{}),
		"3,000 assets":    play(t, synthetic(t, "listings", 3000, 30), "ogd,bah", engine.Options{Rules: engine.Rules{Fee: 0.001, ScoreFrom: 5}}),
		"thinned":         play(t, synthetic(t, "gbm", 2, 40_000), "ogd", engine.Options{}),
		"many strategies": play(t, synthetic(t, "gbm", 3, 40), "all", engine.Options{}),
	} {
		t.Run("fits a phone: "+name, func(t *testing.T) {
			p := openTab(chromium, t, written(t, Run{Result: result}, HTML), 360)
			p.click("#show-all")
			p.click(`[aria-label="Zoom in"]`)
			p.expect(`all(".drawing").length >= 9 && all(".drawing").every((box) => box.firstChild)`, "true")
			p.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
			p.expect(`/NaN|undefined|Infinity/.test(document.body.innerText + charts.map((c) => c.axes.map((axis) => axis._values)))`, "false")
		})
	}
}

func TestThePageStaysSmall(t *testing.T) {
	for _, c := range []struct{ assets, periods, bytes int }{{36, 5651, 1_500_000}, {2, 100_000, 2_000_000}} {
		dir := written(t, Run{Result: play(t, synthetic(t, "gbm", c.assets, c.periods), "default", engine.Options{})}, HTML)
		if size := len(readFile(t, dir, "report.html")); size > c.bytes {
			t.Errorf("the page of %d periods has %d bytes", c.periods, size)
		}
	}
}
