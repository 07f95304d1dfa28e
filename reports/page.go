package reports

import (
	"bufio"
	"embed"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"html/template"
	"io"
	"math"
)

//go:embed assets
var assets embed.FS

// A page is one HTML file that needs nothing else. It has the styles, sortable tables and charts that
// every kind of report shares.
type page[Body, Data any] struct {
	title string
	// template names the asset that renders body.
	template string
	body     Body
	// scripts names the page's own assets, which find data in the constant of that name.
	scripts []string
	data    Data
	series  []packedSeries
}

// A packedSeries is numbers for a chart, as a script's series(name) reads them. Single precision is ample
// for drawing, and a quarter the size of decimals.
type packedSeries struct {
	name   string
	values []byte
}

func pack(name string, values []float64) packedSeries {
	s := packedSeries{name, make([]byte, 0, 4*len(values))}
	for _, value := range values {
		s.add(value)
	}
	return s
}

func (s *packedSeries) add(value float64) {
	s.values = binary.LittleEndian.AppendUint32(s.values, math.Float32bits(float32(value)))
}

// The policy makes the browser itself refuse any request.
const pageHead = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>%s</title>
<style>
`

func (p page[Body, Data]) write(out io.Writer) error {
	body, err := template.ParseFS(assets, "assets/"+p.template, "assets/table.html", "assets/provenance.html")
	if err != nil {
		return err
	}
	w := &pageWriter{Writer: bufio.NewWriterSize(out, flushSize)}
	fmt.Fprintf(w, pageHead, html.EscapeString(p.title))
	w.note(copyUPlot(w, "uPlot.min.css"))
	w.assets("theme.css", "layout.css", "tables.css", "charts.css", "print.css")
	fmt.Fprint(w, "</style>\n</head>\n<body>\n")
	w.note(body.Execute(w, p.body))

	fmt.Fprint(w, `<script type="application/json" id="data">`)
	w.note(json.NewEncoder(w).Encode(p.data)) // which escapes < and >
	fmt.Fprint(w, "</script>\n")
	var block []byte
	for _, s := range p.series {
		block = append(block[:0], `<script type="text/plain" id="series-`+s.name+`">`...)
		block = append(base64.StdEncoding.AppendEncode(block, s.values), "</script>\n"...)
		_, err := w.Write(block)
		w.note(err)
	}

	fmt.Fprint(w, "<script>\n/*\n")
	w.assets("uplot-licence.txt")
	fmt.Fprint(w, "*/\ndevicePixelRatio = Math.max(devicePixelRatio, 2); // so that charts are sharp in print and as images\n")
	w.note(copyUPlot(w, "uPlot.min.js"))
	fmt.Fprint(w, "</script>\n<script type=\"module\">\n")
	w.assets("page.js", "numbers.js", "ticks.js", "tooltip.js", "tables.js", "figure.js", "plot.js", "grids.js")
	w.assets(p.scripts...)
	fmt.Fprint(w, "</script>\n</body>\n</html>\n")
	w.note(w.Flush())
	return w.err
}

// A pageWriter keeps the first error.
type pageWriter struct {
	*bufio.Writer
	err error
}

func (w *pageWriter) note(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *pageWriter) assets(names ...string) {
	for _, name := range names {
		file, err := assets.Open("assets/" + name)
		if w.note(err); err == nil {
			_, err = io.Copy(w, file)
			w.note(errors.Join(err, file.Close()))
		}
	}
}
