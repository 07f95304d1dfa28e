// Package paper draws charts as vector figures that fit a column of a paper and can be read in greyscale. It is
// the only user of gonum/plot.
package paper

import (
	"image/color"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"example.com/backtest/reports/chart"
)

// Lengths are in points.
const (
	width      vg.Length = 240
	margin     vg.Length = 2
	plotHeight vg.Length = 150
	textSize   vg.Length = 7
	noteSize   vg.Length = 6
	lineHeight vg.Length = 9
)

// A Figure is one view of a chart, with as many strategies as can be told apart.
type Figure struct {
	// Name is that of its file, without an extension.
	Name string

	set   chart.Set
	chart chart.Chart
	view  chart.View
	note  string
}

// Figures returns those of a set that have something to draw.
func Figures(set chart.Set) (figures []Figure) {
	for _, c := range set.Charts {
		for i, v := range c.Views {
			if i > 0 && v.Suffix == "" {
				continue
			}
			f := Figure{c.ID + v.Suffix, set, c, v, c.Caption}
			if v.Switched {
				f.keepDrawn()
			}
			if slices.ContainsFunc(f.view.Lines, func(l chart.Line) bool { return slices.ContainsFunc(l.Values.Floats(), chart.Finite) }) {
				figures = append(figures, f)
			}
		}
	}
	return figures
}

// A body is what stands between a figure's title and its note.
type body struct {
	height vg.Length
	draw   func(draw.Canvas)
}

func (f Figure) title() string {
	if f.view.Name != "" {
		return f.chart.Title + ": " + f.view.Name
	}
	return f.chart.Title
}

func (f Figure) footer() string { return strings.TrimSpace(f.note + " " + f.set.Source) }

// Caption says what the figure shows, on which data and under which terms.
func (f Figure) Caption() string { return f.title() + ". " + f.footer() }

// Write writes the figure as "svg" or "pdf". A PDF goes into a document that sets the [Figure.Caption], so only an SVG
// has a title and a footer.
func (f Figure) Write(out io.Writer, format string) error {
	var heading, note []string
	var above, below vg.Length = 2, 0
	if format == "svg" {
		heading, note = wrap(f.title(), textSize+1), wrap(f.footer(), noteSize)
		above, below = vg.Length(len(heading))*(textSize+3)+4, vg.Length(len(note))*(noteSize+1)+4
	}
	b := f.body()
	height := margin + above + b.height + below + margin

	var file vg.CanvasWriterTo = vgsvg.New(width, height)
	if format == "pdf" {
		file = pdf{vgpdf.New(width, height)}
	}
	whole := draw.New(file)
	fill(whole, color.White, whole.Rectangle)
	c := draw.Crop(whole, margin, -margin, margin, -margin)
	for i, line := range heading {
		write(c, textSize+1, c.Min.X, c.Max.Y-(vg.Length(i)+0.5)*(textSize+3), draw.XLeft, line)
	}
	b.draw(draw.Crop(c, 0, 0, below, -above))
	for i, line := range note {
		write(c, noteSize, c.Min.X, c.Min.Y+(vg.Length(len(note)-i)-0.5)*(noteSize+1), draw.XLeft, line)
	}
	_, err := file.WriteTo(out)
	return err
}

func (f Figure) body() body {
	switch f.chart.Kind {
	case chart.Stack:
		return f.stack()
	case chart.Table:
		return f.table()
	case chart.Map:
		return f.heatMap()
	case chart.Bars:
		return f.bars()
	}
	return f.lines()
}

func style(size vg.Length) draw.TextStyle {
	face := font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
	return draw.TextStyle{Color: color.Black, Font: face, Handler: plot.DefaultTextHandler}
}

// write sets text with its middle at the height y.
func write(c draw.Canvas, size, x, y vg.Length, align draw.XAlignment, text string) {
	s := style(size)
	s.XAlign, s.YAlign = align, draw.YCenter
	c.FillText(s, vg.Point{X: x, Y: y}, text)
}

func fill(c draw.Canvas, colour color.Color, r vg.Rectangle) {
	c.SetColor(colour)
	c.Fill(r.Path())
}

func rectangle(x, y, w, h vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: x, Y: y}, Max: vg.Point{X: x + w, Y: y + h}}
}

// wrap breaks text into lines of the figure's width.
func wrap(text string, size vg.Length) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && style(size).Width(lines[last]+" "+word) <= width-2*margin {
			lines[last] += " " + word
		} else {
			lines = append(lines, shorten(word, size, width-2*margin))
		}
	}
	return lines
}
