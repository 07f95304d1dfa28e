package runreport

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/backtest/engine/hindsight"
	"example.com/backtest/reports"
	"example.com/backtest/reports/internal/reporttest"
)

func TestThePageCanBeSearchedReadAndPrinted(t *testing.T) {
	chromium := reporttest.StartBrowser(t)
	const specs = "olmar:window=10:eps=10,olmar:window=20:eps=10,ogd,eg,ftrl,pamr,ons,crp,adahedge,rmr,bah"
	m := reporttest.Synthetic(t, "mean-reversion", 3, 300)
	for i := range m.Times {
		m.Times[i] = time.Date(2024, 3, 4, 0, 10*i, 0, 0, time.UTC)
	}
	result := reporttest.Play(t, m, specs, hindsight.Options{})
	dir := written(t, Run{Result: result}, reports.HTML)

	t.Run("the search takes keys, and lets Tab go", func(t *testing.T) {
		p := reporttest.OpenTab(chromium, t, dir, 1200)
		p.Click("#choice input")
		p.Do(chromedp.KeyEvent("olmx" + kb.Backspace + kb.Enter))
		p.Expect(`document.activeElement.value`, "olm")
		p.Expect(`all("#switches [aria-pressed=true]:not([hidden])").length + " of " +
			all("#switches button:not([hidden])").length`, "2 of 2")
		p.Expect(`charts[0].series.length - 1`, "2")
		p.Do(chromedp.KeyEvent(kb.Tab))
		p.Expect(`document.activeElement.parentElement.id`, "switches")
	})
	t.Run("anytime regret follows the switches", func(t *testing.T) {
		p := reporttest.OpenTab(chromium, t, dir, 1200)
		p.Click("#show-none")
		p.Click(`#switches [data-strategy="3"]`)
		p.Expect(`charts.find((c) => c.root.closest("#anytime")).series.slice(1).map((line) => line.label)`, "eg bound,eg")
	})
	t.Run("a day's chart has its date", func(t *testing.T) {
		p := reporttest.OpenTab(chromium, t, dir, 1200)
		for _, button := range []string{"Zoom in", "Zoom in", "Zoom in", "Later", "Later"} {
			p.Click(`[aria-label="` + button + `"]`)
		}
		if ticks := p.Text(`charts[0].axes[0]._values`); !regexp.MustCompile(`2024-03-05 \d\d:\d\d`).MatchString(ticks) {
			t.Errorf("the ticks are %s", ticks)
		}
	})
	t.Run("labels differ, and break between words, on a phone", func(t *testing.T) {
		p := reporttest.OpenTab(chromium, t, dir, 360)
		texts := p.CanvasTexts("years", func() { p.Click("#show-all") })
		for _, want := range []string{"window=10", "window=20"} {
			if !strings.Contains(texts, want) {
				t.Errorf("no label has %s: %s", want, texts)
			}
		}
		const linesOfEachWord = `all("#results .chosen th[scope=row] span").flatMap((span) => [...span.childNodes])
			.filter((node) => /^[\w=:]+$/.test(node.data ?? ""))
			.map((node) => { const range = new Range(); range.selectNode(node); return range.getClientRects().length; })`
		p.Expect(`[...new Set(`+linesOfEachWord+`)]`, "1")
	})
	t.Run("prints the strategies that are switched off", func(t *testing.T) {
		p := reporttest.OpenTab(chromium, t, dir, 1200)
		p.Click("#show-none")
		p.Click(`#switches [data-strategy="3"]`)
		p.Text(`addEventListener("beforeprint", () => (window.printed = uPlot.sync("time").plots[0].series.length - 1))`)
		note := regexp.MustCompile(`(?s)In light grey.*?\.\n`).FindString(p.PrintedText())
		p.Expect("printed", fmt.Sprint(len(result.Outcomes)))
		for _, o := range result.Outcomes {
			if o.Label != "eg" && !strings.Contains(note, o.Label) {
				t.Errorf("the print does not name %s: %s", o.Label, note)
			}
		}
		p.Expect(`charts[0].series.length - 1`, "1")
	})
}
