// Package chart works out what the figures of a report draw, as plain data. The page and the figures for a
// paper both draw any [Set], so a report gains a chart in both by adding it to its set. Labels are printable.
package chart

import (
	"encoding/binary"
	"math"
	"slices"
)

// A Medium is what charts are drawn on. Paper takes fewer points than a page, which can zoom.
type Medium int

// The media.
const (
	Page Medium = iota
	Paper
)

// A Set is the charts of one report.
type Set struct {
	// Source names the data and the terms, for a figure that has left its page.
	Source string `json:"source"`
	// Closes are the positions of a Time axis that has none of its own.
	Closes []int64 `json:"closes"`
	// Repeated names, by index, the closes in the hour that repeats when the clocks go back. Those share a position.
	Repeated   map[int]string `json:"repeated,omitempty"`
	Strategies []Strategy     `json:"strategies"`
	Charts     []Chart        `json:"-"`
	// Thinned reports that some closes are not drawn, and Omitted that some charts are left out.
	Thinned, Omitted bool `json:"-"`
}

// A Strategy looks the same in every chart, and can be switched off in all.
type Strategy struct {
	Label     string `json:"label"`
	Hindsight bool   `json:"hindsight"`
	Benchmark bool   `json:"benchmark"`
	// Rank counts from 0, with the hindsight benchmarks last.
	Rank     int      `json:"rank"`
	Priority Priority `json:"priority,omitempty"`
}

// A Kind is a way of drawing lines.
type Kind string

// The kinds.
const (
	Lines Kind = "lines"
	// Stack piles up its lines, positive values above 0 and negative ones below. Each value holds from the previous
	// position to its own, so the first is not used.
	Stack Kind = "stack"
	// Table and Map make a row of coloured cells of each line. A table always has room for its figures.
	Table Kind = "table"
	Map   Kind = "map"
	// Bars takes one value from each line.
	Bars Kind = "bars"
)

// A Chart is one figure. The reader chooses among its views.
type Chart struct {
	ID      string `json:"id"`
	Kind    Kind   `json:"kind"`
	Title   string `json:"title"`
	Caption string `json:"-"`
	X       Axis   `json:"x"`
	Views   []View `json:"views"`
	// Noisy marks lines that hide each other, so that paper takes only a few.
	Noisy bool `json:"noisy,omitempty"`
	// Derived marks a chart without values. The page computes them from the chart of wealth, which keeps the file small.
	Derived bool `json:"derived,omitempty"`
}

// A View is what a chart shows of one strategy or measure, if it has a Name.
type View struct {
	Name string `json:"name,omitempty"`
	// Paper draws a chart's first view, and those with a Suffix for the file's name.
	Suffix string `json:"suffix,omitempty"`
	// Y is the axis of the lines' values.
	Y     Axis   `json:"y"`
	Lines []Line `json:"lines,omitempty"`
	// Switched reports that only the lines of the strategies shown are drawn.
	Switched bool   `json:"switched,omitempty"`
	Marks    []Mark `json:"marks,omitempty"`
	// Events are positions of X, each marked by a short stroke on that axis.
	Events []float64 `json:"events,omitempty"`
	Heat   *Heat     `json:"heat,omitempty"`
	// Empty says why, if there is nothing to draw.
	Empty string `json:"empty,omitempty"`
}

// A Scale says what an axis's numbers stand for.
type Scale string

// The scales.
const (
	Linear      Scale = "linear"
	Share       Scale = "share"       // shown in per cent
	BasisPoints Scale = "basisPoints" // of a share
	Log         Scale = "log"         // the logarithm to base 10 of what is shown
	LogReturn   Scale = "logReturn"   // shown as a return in per cent
	SignedLog   Scale = "signedLog"   // asinh(what is shown / Unit)
	Time        Scale = "time"        // a close's number or, if Dated, its milliseconds from 1970 on the local clock
	Category    Scale = "category"    // an index of Labels
)

// An Axis is titled, with its unit.
type Axis struct {
	Title     string    `json:"title"`
	Scale     Scale     `json:"scale"`
	Dated     bool      `json:"dated,omitempty"`
	Unit      float64   `json:"unit,omitempty"`
	Positions []float64 `json:"positions,omitempty"`
	// Labels name the positions, where their numbers would not.
	Labels []string `json:"labels,omitempty"`
	// The axis reaches no further than Floor and Ceiling.
	Floor   *float64 `json:"floor,omitempty"`
	Ceiling *float64 `json:"ceiling,omitempty"`
}

// A Line has a value at each position of X.
type Line struct {
	Label string `json:"label"`
	// Strategy is an index into the set's strategies. If it is NoStrategy, Colour gives the number of the line's colour.
	Strategy int    `json:"strategy"`
	Colour   int    `json:"colour,omitempty"`
	Values   Series `json:"values,omitempty"`
	// Guide marks a line that is no result, but an aid to the eye. It is drawn whichever strategies are.
	Guide bool `json:"guide,omitempty"`
	// SpansGaps joins the values on either side of a missing one.
	SpansGaps bool `json:"spansGaps,omitempty"`
	// Bound is drawn dotted. Counts says how many settings each value is the mean of.
	Bound  Series `json:"bound,omitempty"`
	Counts Series `json:"counts,omitempty"`
	Notes  []Note `json:"notes,omitempty"`
}

// A Note goes with a line's values from an index until the next note.
type Note struct {
	From int    `json:"from"`
	Text string `json:"text"`
}

// NoStrategy marks a line that is not a strategy's.
const NoStrategy = -1

// The colours of the layers of a stack that are not one asset.
const (
	OtherAssets = -1 - iota
	Uninvested
)

// A Mark is a rule across a chart, at a value of Y or, if Upright, of X.
type Mark struct {
	Label   string  `json:"label"`
	At      float64 `json:"at"`
	Upright bool    `json:"upright,omitempty"`
}

// Heat colours cells by (value - Centre) / Reach, from worse at -1 or less to better at 1 or more.
type Heat struct {
	// Rows is the title of the lines' labels, and CentreLabel names Centre.
	Rows        string  `json:"rows"`
	CentreLabel string  `json:"centreLabel"`
	Centre      float64 `json:"centre"`
	Reach       float64 `json:"reach"`
	// Winner is the row and the column of a cell to point out.
	Winner *[2]int `json:"winner,omitempty"`
}

// A Series is little-endian float32, which is ample for drawing and, as base64, a quarter the size of decimals.
// NaN is a gap, and an infinity a total loss.
type Series []byte

// SeriesOf packs values.
func SeriesOf(values ...float64) Series { return make(Series, 0, 4*len(values)).with(values...) }

func (s Series) with(values ...float64) Series {
	for _, value := range values {
		s = binary.LittleEndian.AppendUint32(s, math.Float32bits(float32(value)))
	}
	return s
}

// Floats unpacks the values.
func (s Series) Floats() []float64 {
	values := make([]float64, len(s)/4)
	for i := range values {
		values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(s[4*i:])))
	}
	return values
}

// Find returns the chart with an ID, or nil.
func (s Set) Find(id string) *Chart {
	if i := slices.IndexFunc(s.Charts, func(c Chart) bool { return c.ID == id }); i >= 0 {
		return &s.Charts[i]
	}
	return nil
}

// Finite reports whether a value can be placed on an axis.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Floats converts whole numbers, such as a set's Closes.
func Floats(values []int64) []float64 {
	return mapped(values, func(x int64) float64 { return float64(x) })
}

func mapped[T int64 | float64](values []T, f func(T) float64) []float64 {
	results := make([]float64, len(values))
	for i, value := range values {
		results[i] = f(value)
	}
	return results
}

func toLog10(log float64) float64 { return log * math.Log10E }

// quantile applies f to the lines' values, and returns a quantile of the finite results. It is 0 if there are none.
func quantile(lines []Line, share float64, f func(float64) float64) float64 {
	var values []float64
	for _, line := range lines {
		values = append(values, mapped(line.Values.Floats(), f)...)
	}
	values = slices.DeleteFunc(values, func(x float64) bool { return !Finite(x) })
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(share*float64(len(values)))]
}
