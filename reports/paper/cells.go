package paper

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
)

// mix returns the colour a share of the way from one to another.
func mix(from, to uint32, share float64) color.Color {
	var mixed uint32
	for shift := 0; shift < 24; shift += 8 {
		mixed |= uint32((1-share)*float64(from>>shift&0xff)+share*float64(to>>shift&0xff)) << shift
	}
	return rgb(mixed)
}

func (f Figure) cells() (labels []string, rows [][]float64) {
	for _, line := range f.view.Lines {
		labels = append(labels, line.Label)
		rows = append(rows, line.Values.Floats())
	}
	return shortenAll(labels, width/3), rows
}

// table writes returns in bands of as many columns as fit. Its colours only repeat what the figures say.
func (f Figure) table() body {
	const narrowest = 16
	labels, rows := f.cells()
	corner := cmp.Or(f.view.Heat.Rows, f.chart.X.Title)
	columns := f.chart.X.Labels
	left := widest(append(labels, corner), noteSize) + 4
	bands := (len(columns)-1)/int((width-2*margin-left)/narrowest) + 1
	across := (len(columns)-1)/bands + 1
	bandHeight := lineHeight*vg.Length(len(rows)+1) + 3
	cell := min((width-2*margin-left)/vg.Length(across), 40)
	return body{lineHeight + vg.Length(bands)*bandHeight, func(c draw.Canvas) {
		write(c, textSize, c.Min.X, c.Max.Y-lineHeight/2+1, draw.XLeft, f.view.Y.Title)
		for k, column := range columns {
			x := c.Min.X + left + cell*vg.Length(k%across)
			top := c.Max.Y - lineHeight - vg.Length(k/across)*bandHeight
			write(c, noteSize, x+cell/2, top-lineHeight/2, draw.XCenter, column)
			if k%across == 0 {
				write(c, noteSize, c.Min.X, top-lineHeight/2, draw.XLeft, corner)
			}
			for r, row := range rows {
				y := top - lineHeight*vg.Length(r+2)
				if k%across == 0 {
					write(c, noteSize, c.Min.X, y+lineHeight/2, draw.XLeft, labels[r])
				}
				if math.IsNaN(row[k]) {
					continue
				}
				heat := min(max(row[k]/f.view.Heat.Reach, -1), 1)
				hue := uint32(0x7db4dd)
				if heat < 0 {
					hue = 0xf0a678
				}
				fill(c, mix(0xffffff, hue, math.Abs(heat)), rectangle(x, y, cell-0.4, lineHeight-0.4))
				write(c, noteSize, x+cell/2, y+lineHeight/2, draw.XCenter, returnText(row[k], f.view.Heat.Reach))
			}
		}
	}}
}

func returnText(log, typical float64) string {
	switch percent := 100 * math.Expm1(log); {
	case log > 4.6:
		return "1e" + strconv.Itoa(int(math.Round(log/math.Ln10))+2)
	case typical < 0.2 && math.Abs(percent) < 9.95:
		return strings.Replace(strconv.FormatFloat(percent, 'f', 1, 64), "-0.0", "0.0", 1)
	default:
		return metrics.Count.Text(metrics.NumberOf(math.Round(percent) + 0))
	}
}

// heatMap goes from dark for the worst to light for the best, so that it holds in greyscale, and draws the border
// between the cells that beat the centre and the rest.
func (f Figure) heatMap() body {
	const keyHeight = 42
	labels, rows := f.cells()
	slices.Reverse(labels) // the first row is at the top
	slices.Reverse(rows)
	h := f.view.Heat
	worst, best := span(append(slices.Concat(rows...), h.Centre), chart.Axis{}, 0)
	if h.Reach < 0 {
		worst, best = best, worst
	}
	along := func(value float64) float64 { return min(max((value-worst)/(best-worst), 0), 1) }
	shade := func(share float64) color.Color {
		if share < 0.5 {
			return mix(0x352a70, 0x2a9d8f, 2*share)
		}
		return mix(0x2a9d8f, 0xfdf3b0, 2*share-1)
	}
	p := f.newPlot(f.chart.X, chart.Axis{Title: h.Rows, Scale: chart.Category, Labels: labels})
	step := (len(labels)-1)/12 + 1
	ticks := everyLabel(labels)
	p.Y.Tick.Marker = slices.DeleteFunc(ticks, func(t plot.Tick) bool { return (len(labels)-1-int(t.Value))%step != 0 })
	p.X.Min, p.X.Max = -0.5, float64(len(rows[0]))-0.5
	p.Y.Min, p.Y.Max = -0.5, float64(len(rows))-0.5
	p.Add(layer(func(c draw.Canvas, x, y func(float64) vg.Length) {
		corner := func(r, k int) vg.Point { return vg.Point{X: x(float64(k) - 0.5), Y: y(float64(r) - 0.5)} }
		beats := func(r, k int) bool { return (rows[r][k]-h.Centre)/h.Reach > 1e-6 }
		var borders [][]vg.Point
		for r, row := range rows {
			for k, value := range row {
				if !math.IsNaN(value) { // the cell overlaps its neighbours a little, so that no seams show
					fill(c, shade(along(value)), vg.Rectangle{Min: corner(r, k), Max: corner(r+1, k+1).Add(vg.Point{X: 0.4, Y: 0.4})})
				}
				if k > 0 && beats(r, k) != beats(r, k-1) {
					borders = append(borders, []vg.Point{corner(r, k), corner(r+1, k)})
				}
				if r > 0 && beats(r, k) != beats(r-1, k) {
					borders = append(borders, []vg.Point{corner(r, k), corner(r, k+1)})
				}
			}
		}
		c.StrokeLines(border, borders...)
		if h.Winner != nil {
			winnerLook.mark(c, vg.Point{X: x(float64(h.Winner[1])), Y: y(float64(len(rows) - 1 - h.Winner[0]))})
		}
	}))
	return body{plotHeight + keyHeight, func(c draw.Canvas) {
		p.Draw(draw.Crop(c, 0, -3, keyHeight, 0))
		const shades, left, length = 40, 38, 160
		x, y := c.Min.X+left, c.Min.Y+keyHeight-20
		write(c, textSize, x+length/2, y+11, draw.XCenter, f.view.Y.Title)
		for i := range shades {
			fill(c, shade((float64(i)+0.5)/shades), rectangle(x+vg.Length(i)*length/shades, y, vg.Length(length)/shades+0.3, 6))
		}
		digits := digitsToTellApart(f.view.Y, worst, h.Centre, best)
		write(c, textSize, x-2, y+3, draw.XRight, valueText(f.view.Y, worst, digits))
		write(c, textSize, x+length+2, y+3, draw.XLeft, valueText(f.view.Y, best, digits))
		centre := x + length*vg.Length(along(h.Centre))
		c.StrokeLine2(border, centre, y-2, centre, y+7)
		level := "level with " + h.CentreLabel + ", " + valueText(f.view.Y, h.Centre, digits)
		keys := []key{look{LineStyle: border}.key(shorten(level, textSize, 110))}
		if h.Winner != nil {
			keys = append(keys, key{"winner", func(c draw.Canvas, at vg.Point) { winnerLook.mark(c, vg.Point{X: at.X + 11, Y: at.Y}) }})
		}
		for i, k := range keys {
			at := vg.Point{X: x + 130*vg.Length(i), Y: y - 11}
			k.draw(c, at)
			write(c, textSize, at.X+17, at.Y, draw.XLeft, k.label)
		}
	}}
}

var (
	border     = draw.LineStyle{Color: color.Black, Width: 0.8}
	winnerLook = look{border, draw.PyramidGlyph{}}
)
