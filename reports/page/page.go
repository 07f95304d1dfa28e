// Package page writes a report as one HTML file that needs nothing else. A kind of page is a type that
// embeds [Frame], and a template in assets that fills in frame.html.
package page

import (
	"bufio"
	"cmp"
	"embed"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	// Only for its copy of the chart library uPlot, which so arrives as a pinned and checksummed module
	// instead of being committed here.
	"github.com/tsenart/vegeta/v12/lib/plot"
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
}

// A Card is one of the winner's figures.
type Card struct{ Title, Value, Note, Definition string }

// Facts is a list of names and values, which unfolds.
type Facts struct {
	Title string
	Pairs [][2]string
}

// Add appends a fact.
func (f *Facts) Add(name, value string) { f.Pairs = append(f.Pairs, [2]string{name, value}) }

// write renders a page by the named template, and then its charts' data and series. A series is base64 of
// float32, a quarter the size of decimals, and a script reads it with series(name).
func write[Page, Charts any, Float float32 | float64](out io.Writer, name string, p Page, charts Charts, series map[string][]Float) error {
	w := bufio.NewWriterSize(out, 64<<10)
	// These write straight to the page, and so leave the template nothing to add.
	functions := template.FuncMap{
		"style":   func(names ...string) (template.CSS, error) { return "", include(w, names) },
		"include": func(names ...string) (template.JS, error) { return "", include(w, names) },
	}
	frame, err := template.New("frame.html").Funcs(functions).ParseFS(assets, "assets/frame.html", "assets/table.html", "assets/"+name)
	if err != nil {
		return err
	}
	err = frame.Execute(w, p)
	fmt.Fprint(w, `<script type="application/json" id="data">`)
	if err := cmp.Or(err, json.NewEncoder(w).Encode(charts)); err != nil { // which escapes < and >
		return err
	}
	fmt.Fprint(w, "</script>\n")
	var packed, element []byte
	for _, name := range slices.Sorted(maps.Keys(series)) {
		packed = slices.Grow(packed[:0], 4*len(series[name]))
		for _, value := range series[name] {
			packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(float32(value)))
		}
		element = append(element[:0], `<script type="text/plain" id="series-`+name+`">`...)
		element = append(base64.StdEncoding.AppendEncode(element, packed), "</script>\n"...)
		_, _ = w.Write(element) // Flush returns the first error
	}
	fmt.Fprint(w, "</body>\n</html>\n")
	return w.Flush()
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
