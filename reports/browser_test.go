package reports

import (
	"bytes"
	"context"
	"encoding/json"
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

// startBrowser returns a context in which tabs can be opened.
func startBrowser(t *testing.T) context.Context {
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
	check(t, chromedp.Do(ctx))
	return ctx
}

// A tab shows a page from the disk.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// openTab fails the test if the page writes to the console, throws or requests anything.
func openTab(browser context.Context, t *testing.T, dir string, width int64) tab {
	ctx, cancel := chromedp.NewContext(browser)
	page := (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, "report.html"))}).String()
	var (
		mu     sync.Mutex
		faults []string
	)
	check(t, chromedp.Listen(ctx, func(event any) {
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
	p := tab{t, ctx}
	p.do(chromedp.EmulateViewport(width, 900), chromedp.Navigate(page))
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	check(p.t, chromedp.Do(p.ctx, steps...))
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// text returns the value of an expression as a string. In it, all(selector) lists elements, and charts the
// plots over time.
func (p tab) text(expression string) string {
	p.t.Helper()
	const prelude = `const all = (s) => [...document.querySelectorAll(s)], charts = uPlot.sync("time").plots;`
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("{"+prelude+" String("+expression+")}"))
	check(p.t, err)
	return text
}

func (p tab) expect(expression, want string) {
	p.t.Helper()
	if got := p.text(expression); got != want {
		p.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// at scrolls to an element, and returns the point that is a share of the way across its middle.
func (p tab) at(selector string, share float64) (x, y float64) {
	p.t.Helper()
	p.text(`all("` + selector + `")[0].scrollIntoView({block: "center"})`)
	_, err := chromedp.Run(p.ctx, chromedp.Evaluate[float64](`new Promise(requestAnimationFrame)`, chromedp.EvalAwaitPromise))
	check(p.t, err)
	box := func(side string) float64 {
		return number(p.t, p.text(`all("`+selector+`")[0].getBoundingClientRect().`+side))
	}
	return box("left") + share*box("width"), box("top") + box("height")/2
}

// choose picks a view of a figure.
func (p tab) choose(id, name string) {
	p.t.Helper()
	p.text(`all("#` + id + ` select").map((s) => (s.value = "` + name + `", s.dispatchEvent(new Event("change"))))`)
}

// press gives a figure the focus, and presses keys.
func (p tab) press(id, keys string) {
	p.t.Helper()
	p.text(`all("#` + id + ` .drawing")[0].focus()`)
	p.do(chromedp.KeyEvent(keys))
}

// tooltip returns the tooltip's heading, and its values by their labels.
func (p tab) tooltip() (heading string, values map[string]string) {
	p.t.Helper()
	check(p.t, json.Unmarshal([]byte(p.text(`JSON.stringify(Object.fromEntries(
		all("#tooltip:not([hidden]) .reading").map((row) => [row.lastChild.previousSibling.textContent, row.lastChild.textContent])))`)), &values))
	if len(values) == 0 {
		p.t.Fatal("there is no tooltip")
	}
	return p.text(`all("#tooltip strong")[0].textContent`), values
}

func (p tab) turnDark() {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
	})
	check(p.t, err)
	p.at("h1", 0)
}

// printedText returns the text of the printed pages, with a form feed after each.
func (p tab) printedText() string {
	p.t.Helper()
	pdf, err := chromedp.Run(p.ctx, chromedp.PrintToPDF())
	check(p.t, err)
	cmd := exec.CommandContext(p.ctx, testenv.Program(p.t, "pdftotext"), "-layout", "-", "-")
	cmd.Stdin = bytes.NewReader(pdf)
	text, err := cmd.Output()
	check(p.t, err)
	return string(text)
}
