package runreport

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
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/metrics"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/reporttest"
	"example.com/backtest/reports/page"
)

func TestThePageShowsEveryMetric(t *testing.T) {
	r := New(Run{Result: reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 1, 2), "crp", hindsight.Options{})})
	for _, m := range metrics.Catalogue() {
		if !slices.ContainsFunc(r.metricTables(r.ranking(), "bah"),
			func(p page.Table) bool { return slices.Contains(p.Columns, page.ColumnOf(m)) }) {
			t.Errorf("no table has %s", m.Name)
		}
	}
}

func TestThePageInChromium(t *testing.T) {
	chromium := reporttest.StartBrowser(t)
	result := reporttest.Play(t, reporttest.Synthetic(t, "mean-reversion", 5, 600), "ogd,olmar,bah", hindsight.Options{})
	dir := written(t, Run{Result: result}, reports.HTML)
	open := func(t *testing.T) reporttest.Tab { return reporttest.OpenTab(chromium, t, dir, 1200) }

	t.Run("draws the run", func(t *testing.T) {
		p := open(t)
		p.Expect(`all("figure .drawing canvas:not(.swatch)").length`, "10")
		p.Expect(`charts[0].series.at(-1).label`, "olmar")
		p.Expect(`(charts[0].data.at(-1).at(-1) * Math.LN10).toFixed(3)`, fmt.Sprintf("%.3f", result.Outcomes[1].LogWealth))
		p.Expect(`charts[4].series.some((line) => line.label == "ogd bound")`, "true")
		p.Expect(`charts.every((chart) => chart.axes.every((axis) => axis._values.length > 1))`, "true")
	})
	t.Run("sorts", func(t *testing.T) {
		p := open(t)
		const labels = `all(".chosen th[scope=row]").map((th) => th.textContent)`
		p.Expect(labels, "olmar,ogd,bah,bcrp,best-stock")
		p.Click(".chosen thead th:nth-child(2)")
		p.Expect(labels, "bah,ogd,olmar,best-stock,bcrp")
		p.Click(".chosen th[scope=col]:first-child")
		p.Expect(labels, "bah,ogd,olmar,bcrp,best-stock")
		for range 2 { // bah has no break-even fee
			p.Click(".chosen th[scope=col]:last-child")
			p.Expect(labels+"[2]", "bah")
		}
		p.Expect(`all("#tooltip:not([hidden])")[0].textContent`, metrics.Select("break_even_fee")[0].Definition)
		p.Click(".tabs button:nth-child(2)")
		p.Expect(`all(".panel").filter((panel) => panel.checkVisibility()).map((panel) => panel.firstChild.textContent)`, "Risk")
	})
	t.Run("switches", func(t *testing.T) {
		p := open(t)
		const drawn = `charts.filter((chart) => chart.series.some((line) => line.label == "olmar")).length`
		p.Expect(drawn, "4") // the chart of anytime regret opens on the lowest bound
		p.Choose("anytime", "all shown")
		p.Expect(drawn, "5")
		p.Click(`#switches [data-strategy="1"]`)
		p.Expect(drawn, "0")
		p.Click("#show-none")
		p.Expect(`all(".empty").length`, "7")
		p.Click("#show-all")
		p.Expect(drawn, "5")
	})
	t.Run("zooms and shares the cursor", func(t *testing.T) {
		p := open(t)
		const shares = `[...new Set(charts.map(({scales: {x}}) =>
			((x.max - x.min) / (charts[0].data[0].at(-1) - charts[0].data[0][0])).toFixed(1)))]`
		from, y := p.At("#wealth .u-over", 0.2)
		to, _ := p.At("#wealth .u-over", 0.6)
		p.Do(chromedp.DragAndDropXY(from, y, to, y))
		p.Expect(shares, "0.4")
		p.Expect(`charts[3].cursor.idx > 0 && Math.abs(charts[3].cursor.idx - charts[0].cursor.idx) < 2`, "true")
		p.Expect(`all("#tooltip .reading").length`, "5")
		p.Click(`#switches [data-strategy="0"]`)
		p.Click(`[aria-label="Zoom in"]`)
		p.Expect(shares, "0.2")
		p.Do(chromedp.DoubleClick(chromedp.CSS("#wealth .u-over")))
		p.Expect(shares, "1.0")
	})
	t.Run("saves images", func(t *testing.T) {
		p, downloads := open(t), t.TempDir()
		_, err := chromedp.Call(p.Context, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
			Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: downloads, EventsEnabled: new(true),
		})
		reporttest.Check(t, err)
		p.TurnDark()
		for _, id := range []string{"wealth", "years"} {
			done := func(e browser.EventDownloadProgress) bool { return e.State == browser.DownloadProgressStateCompleted }
			_, err := chromedp.Run(p.Context, chromedp.WaitEvent(browser.DownloadProgress, done,
				chromedp.MouseClickXY(p.At("#"+id+" .save", 0.5))))
			reporttest.Check(t, err)
			image, err := png.Decode(strings.NewReader(reporttest.ReadFile(t, downloads, id+".png")))
			reporttest.Check(t, err)
			if red, _, _, _ := image.At(1, 1).RGBA(); image.Bounds().Dx() < 2000 || red != 0xffff {
				t.Errorf("%s.png is %d wide, on %v", id, image.Bounds().Dx(), image.At(1, 1))
			}
		}
	})
	t.Run("turns dark, and prints light", func(t *testing.T) {
		p := open(t)
		const colour = `charts[0].series.at(-1).stroke()`
		light := p.Text(colour)
		p.TurnDark()
		if p.Text(colour) == light {
			t.Error("the charts stay light")
		}
		p.Text(`addEventListener("beforeprint", () =>
			window.printed = [uPlot.sync("time").plots[0]].map((c) => [c.width, c.series.at(-1).stroke()]))`)
		pdf, err := chromedp.Run(p.Context, chromedp.PrintToPDF())
		reporttest.Check(t, err)
		if !bytes.Contains(pdf, []byte("/Image")) {
			t.Error("the print has no chart")
		}
		p.Expect("printed", "690,"+light)
		if !strings.Contains(p.PrintedText(), "Weights over time: olmar") {
			t.Error("the print does not say whose the weights are")
		}
	})
	t.Run("repeats a table's head on every printed page", func(t *testing.T) {
		p := reporttest.OpenTab(chromium, t, written(t,
			Run{Result: reporttest.Play(t, reporttest.Synthetic(t, "gbm", 3, 40), "all", hindsight.Options{})}, reports.HTML), 1200)
		if second := strings.Split(p.PrintedText(), "\f")[1]; !regexp.MustCompile(`(?s)^\s*Overview.{0,400}CAGR`).MatchString(second) {
			t.Errorf("the second page starts with %.300s", second)
		}
	})
	t.Run("keeps names as text", func(t *testing.T) {
		const name = `</script><i class="leak">&amp;'`
		result := reporttest.Play(t, reporttest.Relatives([]string{name, "B"}, 2, 1, 1.5, 1), "crp", hindsight.Options{Benchmark: name})
		result.Outcomes[0].Label = name
		p := reporttest.OpenTab(chromium, t, written(t, Run{
			Result: result, Reading: &data.Reading{Inputs: []data.Input{{Name: "</title>" + name}}, Notes: []string{name}},
			Provenance: reports.Provenance{Command: []string{name}, Version: name, Flags: []reports.NamedValue{{Name: name, Value: name}}},
			Strategies: []reports.StrategyInfo{{Label: name, Parameters: []reports.NamedValue{{Name: name, Value: name}}}},
		}, reports.HTML), 1200)
		p.Expect(`all(".leak").length`, "0")
		p.Expect(`all("th[scope=row], #switches [data-strategy], .legend span, option")
			.filter((e) => e.textContent == `+strconv.Quote(name)+`).length`, "15")
	})

	extreme := slices.Concat(slices.Repeat([]float64{1e300, 1e-300}, 5), []float64{1e-300, 1e300, 1, 1})
	for name, result := range map[string]*engine.Result{
		"one period": reporttest.Play(t, reporttest.Relatives(reporttest.Pair[:1], 1.1), "bah", hindsight.Options{}),
		"flat": reporttest.Play(t, reporttest.Relatives(reporttest.Pair, slices.Repeat([]float64{1}, 40)...), "default",
			hindsight.Options{}),
		"ruin":    reporttest.Play(t, reporttest.Relatives(reporttest.Pair, 1.1, 0.9, 0, 0, 1, 1), "default", hindsight.Options{}),
		"extreme": reporttest.Play(t, reporttest.Relatives(reporttest.Pair, extreme...), "default", hindsight.Options{}),
		"3,000 assets": reporttest.Play(t, reporttest.Synthetic(t, "listings", 3000, 30), "ogd,bah",
			hindsight.Options{Rules: engine.Rules{Fee: 0.001, ScoreFrom: 5}}),
		"thinned":         reporttest.Play(t, reporttest.Synthetic(t, "gbm", 2, 40_000), "ogd", hindsight.Options{}),
		"many strategies": reporttest.Play(t, reporttest.Synthetic(t, "gbm", 3, 40), "all", hindsight.Options{}),
	} {
		t.Run("fits a phone: "+name, func(t *testing.T) {
			p := reporttest.OpenTab(chromium, t, written(t, Run{Result: result}, reports.HTML), 360)
			p.Click("#show-all")
			p.Click(`[aria-label="Zoom in"]`)
			p.Expect(`all(".drawing").length >= 9 && all(".drawing").every((box) => box.firstChild)`, "true")
			p.Expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
			p.Expect(`/NaN|undefined|Infinity/.test(document.body.innerText + charts.map((c) => c.axes.map((axis) => axis._values)))`,
				"false")
		})
	}
}

func TestThePageStaysSmall(t *testing.T) {
	for _, c := range []struct{ assets, periods, bytes int }{{36, 5651, 1_500_000}, {2, 100_000, 2_000_000}} {
		dir := written(t, Run{Result: reporttest.Play(t, reporttest.Synthetic(t, "gbm", c.assets, c.periods), "default",
			hindsight.Options{})}, reports.HTML)
		if size := len(reporttest.ReadFile(t, dir, "report.html")); size > c.bytes {
			t.Errorf("the page of %d periods has %d bytes", c.periods, size)
		}
	}
}
