package paper

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/backtest/reports/chart"
)

func rgb(hex uint32) color.Color {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

// A look tells a line from the others by its symbol and its lightness, and not only by its hue.
type look struct {
	draw.LineStyle
	symbol draw.GlyphDrawer
}

func (l look) mark(c draw.Canvas, at vg.Point) {
	if l.symbol != nil {
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: color.White, Radius: 2.6, Shape: draw.CircleGlyph{}}, at)
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: l.Color, Radius: 2, Shape: l.symbol}, at)
	}
}

func dotted(colour color.Color) look {
	return look{LineStyle: draw.LineStyle{Color: colour, Width: 0.9, Dashes: []vg.Length{0.9, 1.6}}}
}

// A key is an entry of a legend. It draws a sample 14 points wide, to the right of the given point.
type key struct {
	label string
	draw  func(draw.Canvas, vg.Point)
}

func (l look) key(label string) key {
	return key{label, func(c draw.Canvas, at vg.Point) {
		c.StrokeLine2(l.LineStyle, at.X, at.Y, at.X+14, at.Y)
		l.mark(c, vg.Point{X: at.X + 7, Y: at.Y})
	}}
}

// A layer is something to draw in a plot's area, given where its values lie.
type layer func(c draw.Canvas, x, y func(float64) vg.Length)

func (l layer) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	l(c, x, y)
}

func (f Figure) newPlot(x, y chart.Axis) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	for axis, of := range map[*plot.Axis]chart.Axis{&p.X: x, &p.Y: y} {
		axis.Padding = 0
		axis.Width = 0.4
		axis.Label.Text = of.Title
		axis.Label.Padding = 2
		axis.Label.TextStyle.Font = style(textSize).Font
		axis.Tick.Label.Font = style(textSize).Font
		axis.Tick.Length = 2.5
		axis.Tick.Width = 0.4
		axis.Tick.Marker = f.ticker(of, 6)
	}
	return p
}

// withLegend sets keys in rows under a plot.
func withLegend(p *plot.Plot, keys []key) body {
	places := make([]vg.Point, len(keys))
	var at vg.Point
	var labels []string
	for _, k := range keys {
		labels = append(labels, k.label)
	}
	for i, label := range shortenAll(labels, width-30) {
		keys[i].label = label
		length := style(textSize).Width(keys[i].label) + 17
		if at.X > 0 && at.X+length > width-2*margin {
			at = vg.Point{Y: at.Y + lineHeight}
		}
		places[i] = at
		at.X += length + 7
	}
	legend := at.Y + lineHeight + 3
	return body{plotHeight + legend, func(c draw.Canvas) {
		p.Draw(draw.Crop(c, 0, -3, legend, 0))
		for i, k := range keys {
			at := vg.Point{X: c.Min.X + places[i].X, Y: c.Min.Y + legend - 3 - lineHeight/2 - places[i].Y}
			k.draw(c, at)
			write(c, textSize, at.X+17, at.Y, draw.XLeft, k.label)
		}
	}}
}

func (f Figure) positions() []float64 {
	switch x := f.chart.X; {
	case x.Scale == chart.Category:
		return multiples(1, 0, float64(len(x.Labels)-1))
	case len(x.Positions) == 0:
		return chart.Floats(f.set.Closes)
	}
	return f.chart.X.Positions
}

// span returns the range of an axis around some values. Values that are equal but for rounding get a fixed margin,
// so that the plot does not magnify their rounding errors.
func span(values []float64, axis chart.Axis, padding float64) (low, high float64) {
	values = slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return !chart.Finite(x) })
	low, high = slices.Min(values), slices.Max(values)
	if axis.Floor != nil {
		low = max(low, *axis.Floor)
	}
	room := padding * (high - low)
	if high-low <= 1e-6*max(1, math.Abs(high)) && (axis.Scale != chart.Time || high == low) {
		room = max(0.01, 1e-3*math.Abs(high))
	}
	if axis.Ceiling != nil {
		return low - room, min(high+room, *axis.Ceiling)
	}
	return low - room, high + room
}

func (f Figure) lines() body {
	p := f.newPlot(f.chart.X, f.view.Y)
	xs := f.positions()
	grid := plotter.NewGrid()
	grid.Vertical.Color = nil
	grid.Horizontal = draw.LineStyle{Color: color.Gray{0xe0}, Width: 0.3}
	var (
		keys          []key
		all           []float64
		strokes, tops []plot.Plotter
	)
	add := func(l look, label string, values []float64, place int) {
		keys = append(keys, l.key(label))
		all = append(all, values...)
		strokes = append(strokes, l.stroke(xs, values, f.view.Lines[place].SpansGaps))
		tops = append(tops, l.symbols(xs, values, (float64(place)+0.5)/float64(len(f.view.Lines))))
	}
	for i, line := range f.view.Lines {
		l := f.look(line, i)
		values, label := line.Values.Floats(), line.Label
		if slices.ContainsFunc(values, func(x float64) bool { return math.IsInf(x, 0) }) {
			label += " (×: total loss)"
		}
		add(l, label, values, i)
		if bound := line.Bound.Floats(); slices.ContainsFunc(bound, chart.Finite) {
			b := dotted(l.Color)
			b.symbol = l.symbol
			add(b, line.Label+" bound", bound, i)
		}
	}
	for _, m := range f.view.Marks {
		l := dotted(color.Black)
		if !m.Upright {
			l.Dashes = []vg.Length{4, 2}
			all = append(all, m.At)
		}
		keys = append(keys, l.key(m.Label))
		strokes = append(strokes, l.rule(m))
	}
	slices.Reverse(strokes) // the best goes on top
	p.Add(slices.Concat([]plot.Plotter{grid}, strokes, tops)...)
	p.Add(events(f.view.Events))
	p.X.Min, p.X.Max = span(xs, f.chart.X, 0.015)
	p.Y.Min, p.Y.Max = span(all, f.view.Y, 0.04)
	return withLegend(p, keys)
}

// stroke breaks a line at its gaps, unless it spans them, and takes it to the edge at a total loss.
func (l look) stroke(xs, values []float64, spansGaps bool) layer {
	return func(c draw.Canvas, x, y func(float64) vg.Length) {
		var run []vg.Point
		for i, value := range append(values, math.NaN()) {
			if chart.Finite(value) {
				run = append(run, vg.Point{X: x(xs[i]), Y: y(value)})
				continue
			}
			if spansGaps && math.IsNaN(value) && i < len(values) {
				continue
			}
			if math.IsInf(value, 0) && (i == 0 || !math.IsInf(values[i-1], 0)) {
				end := vg.Point{X: x(xs[i]), Y: c.Min.Y}
				if value > 0 {
					end.Y = c.Max.Y
				}
				run = append(run, end)
				c.DrawGlyphNoClip(draw.GlyphStyle{Color: l.Color, Radius: 3.5, Shape: draw.CrossGlyph{}}, end)
			}
			c.StrokeLines(l.LineStyle, c.ClipLinesY(run)...)
			run = nil
		}
	}
}

// symbols marks every point of a short line, and four evenly spaced points of a long one. Those are shifted by a share
// of their spacing, so that the symbols of different lines do not cover each other.
func (l look) symbols(xs, values []float64, shift float64) layer {
	const few, places = 12, 4
	return func(c draw.Canvas, x, y func(float64) vg.Length) {
		next := shift
		for i, value := range values {
			if len(xs) > few && (xs[i]-xs[0])*places < next*(xs[len(xs)-1]-xs[0]) {
				continue
			}
			next++
			if chart.Finite(value) && c.ContainsY(y(value)) {
				l.mark(c, vg.Point{X: x(xs[i]), Y: y(value)})
			}
		}
	}
}

func (l look) rule(m chart.Mark) layer {
	return func(c draw.Canvas, x, y func(float64) vg.Length) {
		if m.Upright {
			c.StrokeLine2(l.LineStyle, x(m.At), c.Min.Y, x(m.At), c.Max.Y)
		} else {
			c.StrokeLine2(l.LineStyle, c.Min.X, y(m.At), c.Max.X, y(m.At))
		}
	}
}

// events marks some positions by strokes on the horizontal axis.
func events(positions []float64) layer {
	return func(c draw.Canvas, x, _ func(float64) vg.Length) {
		for _, at := range positions {
			c.StrokeLine2(border, x(at), c.Min.Y, x(at), c.Min.Y+6)
		}
	}
}
