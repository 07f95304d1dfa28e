package reporttest

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"example.com/backtest/internal/testenv"
)

// StartBrowser returns a context in which tabs can be opened.
func StartBrowser(t *testing.T) context.Context {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun,
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true), chromedp.Flag("disable-quic", true),
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // without which it will not start as root
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	Check(t, chromedp.Do(ctx))
	return ctx
}

// A Tab shows a page from the disk.
type Tab struct {
	t *testing.T
	// Context runs actions in the tab.
	Context context.Context
}

// OpenTab fails the test if the page writes to the console, throws or requests anything.
func OpenTab(browser context.Context, t *testing.T, dir string, width int64) Tab {
	ctx, cancel := chromedp.NewContext(browser)
	page := (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, "report.html"))}).String()
	var (
		mu     sync.Mutex
		faults []string
	)
	Check(t, chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, e.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			faults = append(faults, "console."+string(e.Type))
		case *log.EventEntryAdded:
			faults = append(faults, e.Entry.Text)
		case *network.EventRequestWillBeSent:
			if address := e.Request.URL; address != page && !strings.HasPrefix(address, "data:") {
				faults = append(faults, "a request for "+address)
			}
		}
	}))
	t.Cleanup(func() {
		cancel()
		mu.Lock()
		defer mu.Unlock()
		for _, fault := range faults {
			t.Error(fault)
		}
	})
	p := Tab{t, ctx}
	p.Do(chromedp.EmulateViewport(width, 900), chromedp.Navigate(page))
	return p
}

// Do runs some actions, and ends the test if one fails.
func (p Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	Check(p.t, chromedp.Do(p.Context, steps...))
}

// Click clicks an element.
func (p Tab) Click(selector string) {
	p.t.Helper()
	p.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Text returns the value of an expression as a string. In it, all(selector) lists elements, and charts the
// plots over time.
func (p Tab) Text(expression string) string {
	p.t.Helper()
	const prelude = `const all = (s) => [...document.querySelectorAll(s)], charts = uPlot.sync("time").plots;`
	text, err := chromedp.Run(p.Context, chromedp.Evaluate[string]("{"+prelude+" String("+expression+")}"))
	Check(p.t, err)
	return text
}

// Expect fails the test unless an expression has the wanted [Tab.Text].
func (p Tab) Expect(expression, want string) {
	p.t.Helper()
	if got := p.Text(expression); got != want {
		p.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// At scrolls to an element, and returns the point that is a share of the way across its middle.
func (p Tab) At(selector string, share float64) (x, y float64) {
	p.t.Helper()
	p.Text(`all("` + selector + `")[0].scrollIntoView({block: "center"})`)
	_, err := chromedp.Run(p.Context, chromedp.Evaluate[float64](`new Promise(requestAnimationFrame)`, chromedp.EvalAwaitPromise))
	Check(p.t, err)
	box := func(side string) float64 {
		return Number(p.t, p.Text(`all("`+selector+`")[0].getBoundingClientRect().`+side))
	}
	return box("left") + share*box("width"), box("top") + box("height")/2
}

// Choose picks a view of a figure.
func (p Tab) Choose(id, name string) {
	p.t.Helper()
	p.Text(`all("#` + id + ` select").map((s) => (s.value = "` + name + `", s.dispatchEvent(new Event("change"))))`)
}

// Press gives a figure the focus, and presses keys.
func (p Tab) Press(id, keys string) {
	p.t.Helper()
	p.Text(`all("#` + id + ` .drawing")[0].focus()`)
	p.Do(chromedp.KeyEvent(keys))
}

// CanvasTexts returns what is written on a figure's canvas while something is done, separated by |.
func (p Tab) CanvasTexts(id string, do func()) string {
	p.t.Helper()
	p.Text(`((pen, fillText = pen.fillText) => {
		window.written = [];
		pen.fillText = function (...args) {
			if (this.canvas.closest("#` + id + `")) written.push(args[0]);
			fillText.apply(this, args);
		};
	})(CanvasRenderingContext2D.prototype)`)
	do()
	return p.Text(`written.join("|")`)
}

// Tooltip returns the tooltip's heading, and its values by their labels.
func (p Tab) Tooltip() (heading string, values map[string]string) {
	p.t.Helper()
	const readings = `JSON.stringify(Object.fromEntries(all("#tooltip:not([hidden]) .reading")
		.map((row) => [row.lastChild.previousSibling.textContent, row.lastChild.textContent])))`
	Check(p.t, json.Unmarshal([]byte(p.Text(readings)), &values))
	if len(values) == 0 {
		p.t.Fatal("there is no tooltip")
	}
	return p.Text(`all("#tooltip strong")[0].textContent`), values
}

// TurnDark makes the browser prefer a dark theme.
func (p Tab) TurnDark() {
	p.t.Helper()
	_, err := chromedp.Call(p.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
	})
	Check(p.t, err)
	p.At("h1", 0)
}

// PrintedText returns the text of the printed pages, with a form feed after each.
func (p Tab) PrintedText() string {
	p.t.Helper()
	pdf, err := chromedp.Run(p.Context, chromedp.PrintToPDF())
	Check(p.t, err)
	cmd := exec.CommandContext(p.Context, testenv.Program(p.t, "pdftotext"), "-layout", "-", "-")
	cmd.Stdin = bytes.NewReader(pdf)
	text, err := cmd.Output()
	Check(p.t, err)
	return string(text)
}

// Agrees fails unless a reading is a figure to four digits, or within some slack of it.
func (p Tab) Agrees(what, reading string, want, slack float64) {
	p.t.Helper()
	text, inPercent := strings.CutSuffix(reading, "%")
	got := Number(p.t, text)
	if inPercent {
		got /= 100
	}
	if !(math.Abs(got-want) <= 5.1e-4*math.Abs(want)+slack) {
		p.t.Errorf("%s reads %s, and the file has %g", what, reading, want)
	}
}

// PointAt moves the pointer to the point that [Tab.At] returns.
func (p Tab) PointAt(selector string, share float64) {
	p.t.Helper()
	x, y := p.At(selector, share)
	p.Do(chromedp.MouseEvent("mouseMoved", x, y))
}
