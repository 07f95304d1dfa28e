// Package page writes a report as one HTML file that needs nothing else. A kind of page is a type that
// embeds [Frame], and a template in assets that fills in frame.html.
package page

import (
	"bufio"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"strings"

	// Imported only for its copy of the chart library uPlot. That way uPlot comes from a pinned and checksummed
	// module, and need not be committed here.
	"github.com/tsenart/vegeta/v12/lib/plot"

	"example.com/backtest/reports/chart"
)

//go:embed assets
var assets embed.FS

// A Frame is what every page has: the verdict at its head, and how it was made at its foot.
type Frame struct {
	Title, Headline, Data, Terms string
	Cards                        []Card
	Evidence, Reading            []string
	Command, Version             string
	Facts                        []Facts
	// Charts are drawn where the page's template places them with the template "figure".
	Charts chart.Set
}

// A Card is one of the winner's figures.
type Card struct{ Title, Value, Note, Definition string }

// Facts is a list of names and values, which the page shows folded under its title.
type Facts struct {
	Title string
	Pairs [][2]string
}

// Add appends a fact.
func (f *Facts) Add(name, value string) { f.Pairs = append(f.Pairs, [2]string{name, value}) }

// write renders a page by the named template, and then its charts' data.
func write[Page any](out io.Writer, name string, p Page, charts chart.Set) error {
	w := bufio.NewWriterSize(out, 64<<10)
	// These functions write straight to w, and return nothing for the template to insert.
	functions := template.FuncMap{
		"style":   func(names ...string) (template.CSS, error) { return "", include(w, names) },
		"include": func(names ...string) (template.JS, error) { return "", include(w, names) },
	}
	frame, err := template.New("frame.html").Funcs(functions).ParseFS(assets, "assets/frame.html", "assets/parts.html", "assets/"+name)
	if err != nil {
		return err
	}
	err = frame.Execute(w, p)
	encoder := json.NewEncoder(w) // which escapes < and >
	fmt.Fprint(w, `<script type="application/json" id="data">`)
	err = cmp.Or(err, encoder.Encode(charts))
	for _, c := range charts.Charts {
		fmt.Fprint(w, `</script><script type="application/json" class="chart">`)
		err = cmp.Or(err, encoder.Encode(c))
	}
	fmt.Fprint(w, "</script>\n</body>\n</html>\n")
	return cmp.Or(err, w.Flush())
}

// include copies some assets, or files of uPlot.
func include(w io.Writer, names []string) error {
	for _, name := range names {
		file, err := assets.Open("assets/" + name)
		if strings.HasPrefix(name, "uPlot.") {
			file, err = plot.Assets.Open(name)
		}
		if err != nil {
			return err
		}
		_, err = io.Copy(w, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}
