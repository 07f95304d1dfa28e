package paper

import (
	"image/color"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/backtest/reports/chart"
)

// stack names only as many assets as there are greys to tell apart, and adds the rest to the others.
func (f Figure) stack() body {
	colours := []uint32{0x1b1464, 0x66c2a5, 0x882255, 0xe8d070, 0x3f83b8} // dark and light in turn
	p := f.newPlot(f.chart.X, f.view.Y)
	xs := f.positions()
	var keys []key
	var layers []plot.Plotter
	top, bottom := make([]float64, len(xs)), make([]float64, len(xs))
	add := func(label string, colour color.Color, s sides) {
		hasLong, hasShort := slices.Max(s.long) > 0, slices.Min(s.short) < 0
		if hasLong {
			floats.Add(top, s.long)
			layers = append(layers, steps(xs, slices.Clone(top), colour))
		}
		if hasShort {
			floats.Add(bottom, s.short)
			layers = append(layers, steps(xs, slices.Clone(bottom), colour))
		}
		if !hasLong && !hasShort {
			return
		}
		keys = append(keys, key{label, func(c draw.Canvas, at vg.Point) {
			r := rectangle(at.X+6, at.Y-3, 8, 6)
			fill(c, colour, r)
			c.SetLineStyle(draw.LineStyle{Color: color.Black, Width: 0.2})
			c.Stroke(r.Path())
		}})
	}
	others, uninvested := newSides(len(xs)), newSides(len(xs))
	for i, line := range f.view.Lines {
		switch {
		case line.Colour == chart.Uninvested:
			uninvested.add(line.Values)
		case line.Colour == chart.OtherAssets || i >= len(colours):
			others.add(line.Values)
		default:
			own := newSides(len(xs))
			own.add(line.Values)
			add(line.Label, rgb(colours[i]), own)
		}
	}
	add("other assets", color.Gray{0xea}, others)
	add("not invested", color.White, uninvested)
	slices.Reverse(layers) // each is filled to 0
	p.Add(layers...)
	if *f.view.Y.Floor < 0 {
		p.Y.Tick.Marker = f.ticker(f.view.Y, 10) // so that a small short side has a tick too
		p.Add(look{LineStyle: draw.LineStyle{Color: color.Black, Width: 0.4}}.rule(chart.Mark{}))
	}
	p.X.Min, p.X.Max = span(xs, f.chart.X, 0)
	p.Y.Min, p.Y.Max = *f.view.Y.Floor, *f.view.Y.Ceiling
	return withLegend(p, keys)
}

// sides holds the positive and the negative parts of a layer.
type sides struct{ long, short []float64 }

func newSides(steps int) sides { return sides{make([]float64, steps), make([]float64, steps)} }

func (s sides) add(values chart.Series) {
	for i, value := range values.Floats() {
		s.long[i] += max(value, 0)
		s.short[i] += min(value, 0)
	}
}

func steps(xs, tops []float64, colour color.Color) layer {
	return func(c draw.Canvas, x, y func(float64) vg.Length) {
		outline := []vg.Point{{X: x(xs[len(xs)-1]), Y: y(0)}, {X: x(xs[0]), Y: y(0)}}
		for i := 1; i < len(xs); i++ {
			height := max(min(y(tops[i]), c.Max.Y), c.Min.Y)
			outline = append(outline, vg.Point{X: x(xs[i-1]), Y: height}, vg.Point{X: x(xs[i]), Y: height})
		}
		c.FillPolygon(colour, outline)
	}
}

func (f Figure) bars() body {
	names := chart.Axis{Title: f.chart.X.Title, Scale: chart.Category}
	var values []float64
	for _, line := range slices.Backward(f.view.Lines) {
		names.Labels = append(names.Labels, line.Label)
		values = append(values, line.Values.Floats()[0])
	}
	names.Labels = shortenAll(names.Labels, width/3)
	p := f.newPlot(f.view.Y, names)
	p.Y.Tick.Marker = everyLabel(names.Labels)
	p.Add(layer(func(c draw.Canvas, x, y func(float64) vg.Length) {
		for i, value := range values {
			fill(c, color.Gray{0x70}, rectangle(x(0), y(float64(i))-3.5, x(value)-x(0), 7))
			write(c, textSize, x(max(value, 0))+2, y(float64(i)), draw.XLeft, valueText(f.view.Y, value, 3))
		}
	}))
	least, most := min(slices.Min(values), 0), max(slices.Max(values), 0)
	p.X.Min, p.X.Max = least, most+0.2*(most-least)
	p.Y.Min, p.Y.Max = -0.6, float64(len(values))-0.4
	return body{30 + 11*vg.Length(len(values)), p.Draw}
}

func everyLabel(labels []string) (ticks plot.ConstantTicks) {
	for i, label := range labels {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: label})
	}
	return ticks
}
