package paper

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"example.com/backtest/metrics"
	"example.com/backtest/reports/chart"
)

// roundStep returns the least step of 1, 2 or 5 times a power of ten that is no less than the given one.
func roundStep(least float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(least)))
	factors := []float64{1, 2, 5, 10, 20}
	return unit * factors[max(slices.IndexFunc(factors, func(f float64) bool { return f*unit >= least }), 0)]
}

func multiples(step, from, to float64) (values []float64) {
	first := math.Ceil(from/step - 1e-9)
	for k := 0.0; k <= to/step+1e-9-first; k++ {
		values = append(values, (first+k)*step)
	}
	return values
}

func evenly(from, to, count, least float64) []float64 {
	return multiples(roundStep(max((to-from)/count, least)), from, to)
}

func plain(x float64, digits int) string {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64) // FormatFloat wrote it
	if size := math.Abs(x); size == 0 || size >= 1e-4 && size < 1e5 {
		return strconv.FormatFloat(x+0, 'f', -1, 64)
	}
	return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(x, 'e', -1, 64))
}

// valueText returns what a value on an axis stands for.
func valueText(axis chart.Axis, x float64, digits int) string {
	switch axis.Scale {
	case chart.Share:
		return plain(100*x, digits) + "%"
	case chart.BasisPoints:
		return plain(1e4*x, digits) + " bp"
	case chart.SignedLog:
		return plain(axis.Unit*math.Sinh(x), digits)
	case chart.Category:
		return axis.Labels[int(x)]
	case chart.Log:
		if math.Abs(x) > 300 {
			return metrics.Wealth.Text(metrics.Exp(x * math.Ln10))
		}
		return plain(math.Pow(10, x), digits)
	}
	return plain(x, digits)
}

// digitsToTellApart returns the fewest digits, from 3 to 7, that give different values different texts.
func digitsToTellApart(axis chart.Axis, values ...float64) int {
	texts := func(digits int) int {
		seen := map[string]bool{}
		for _, x := range values {
			seen[valueText(axis, x, digits)] = true
		}
		return len(seen)
	}
	const most = 7 // of a chart's float32
	digits := 3
	for texts(digits) < texts(most) {
		digits++
	}
	return digits
}

// ticker marks an axis about so many times.
func (f Figure) ticker(axis chart.Axis, count float64) plot.Ticker {
	return plot.TickerFunc(func(from, to float64) (ticks []plot.Tick) {
		values := evenly(from, to, count, 0)
		switch axis.Scale {
		case chart.Time:
			if axis.Dated {
				return dateTicks(from, to, count)
			}
			values = evenly(from, to, count, 1)
		case chart.Category:
			values = evenly(0, float64(len(axis.Labels)-1), max(float64(170/(widest(axis.Labels, textSize)+8)), 1), 1)
		case chart.Log:
			values = logTicks(from, to, count)
		case chart.SignedLog:
			values = []float64{0}
			for _, power := range evenly(0, max(-from, to)/math.Ln10, count, 1) {
				values = append(values, math.Asinh(math.Pow(10, power)), -math.Asinh(math.Pow(10, power)))
			}
		}
		for _, x := range values {
			if x >= from-1e-9 && x <= to+1e-9 {
				ticks = append(ticks, plot.Tick{Value: min(max(x, from), to), Label: valueText(axis, x, 8)})
			}
		}
		return ticks
	})
}

func widest(texts []string, size vg.Length) (most vg.Length) {
	for _, text := range texts {
		most = max(most, style(size).Width(text))
	}
	return most
}

// logTicks returns the ticks of a logarithmic axis. The ends and the ticks are logarithms to base 10.
func logTicks(from, to, count float64) (powers []float64) {
	switch base := math.Floor(from); {
	case to-from < 0.9:
		for _, x := range evenly(math.Pow(10, from-base), math.Pow(10, to-base), count, 0) {
			powers = append(powers, base+math.Log10(x))
		}
	case to-from < count/2:
		for _, power := range multiples(1, base, to) {
			powers = append(powers, power, power+math.Log10(2), power+math.Log10(5))
		}
	default:
		return evenly(from, to, count, 1)
	}
	return powers
}

// dateTicks returns the ticks of an axis of dates. The ends and the ticks are milliseconds from 1970.
func dateTicks(from, to, count float64) (ticks []plot.Tick) {
	const hour, day = 3600e3, 86400e3
	at := func(millis float64) time.Time { return time.UnixMilli(int64(millis)).UTC() }
	for _, step := range []float64{1e3, 10e3, 60e3, 600e3, hour, 3 * hour, 6 * hour, day, 2 * day, 7 * day, 14 * day} {
		if step < (to-from)/4 { // at most four steps, since a label with a whole date is wide
			continue
		}
		for _, x := range multiples(step, from, to) {
			label := strings.TrimSuffix(at(x).Format(time.TimeOnly), ":00")
			if math.Mod(x, day) == 0 {
				label = at(x).Format(time.DateOnly)
			}
			ticks = append(ticks, plot.Tick{Value: x, Label: label})
		}
		if len(ticks) > 0 && math.Floor(from/day) == math.Floor(to/day) && math.Mod(ticks[0].Value, day) != 0 { // no tick has the date
			ticks[0].Label += "\n" + at(from).Format(time.DateOnly)
		}
		return ticks
	}
	least := (to - from) / count / (365.25 * day) // in years
	months := 12 * roundStep(max(least, 1))
	for _, step := range []float64{6, 3, 2, 1} {
		if step >= 12*least {
			months = step
		}
	}
	monthOf := func(x float64) float64 { return float64(12*at(x).Year() + int(at(x).Month()) - 1) }
	for _, month := range multiples(months, monthOf(from-1)+1, monthOf(to)) {
		start := time.Date(0, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC)
		label := fmt.Sprint(start.Year())
		if months < 12 {
			label = start.Format("2006-01")
		}
		ticks = append(ticks, plot.Tick{Value: float64(start.UnixMilli()), Label: label})
	}
	return ticks
}
