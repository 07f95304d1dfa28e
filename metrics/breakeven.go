package metrics

import (
	"math"
	"slices"
)

// BreakEvenFee returns the fee at which a strategy's lead over a benchmark that pays the same fee is
// gone, given the final log wealth of both at some fees from 0 up. It is NaN if there is no lead before
// fees, and +Inf if the lead outlasts the highest fee.
func BreakEvenFee(fees, logWealth, benchmark []float64) float64 {
	fees, logWealth, benchmark = knownPoints(fees, logWealth, benchmark)
	leads := make([]float64, len(fees))
	for i := range leads {
		leads[i] = logWealth[i] - benchmark[i]
	}
	if !IsLead(leads[0]) {
		return math.NaN()
	}
	behind := slices.IndexFunc(leads, func(lead float64) bool { return !IsLead(lead) }) // NaN if the fee ruins both
	if behind < 0 {
		return math.Inf(1)
	}
	if IsTie(leads[behind]) {
		return firstTie(fees, leads, behind)
	}
	return crossing(fees, leads, behind) // log wealth is nearly linear in the fee
}

// knownPoints keeps the first point, and those others at which neither log wealth is NaN.
func knownPoints(xs, a, b []float64) (knownXs, knownA, knownB []float64) {
	for i, x := range xs {
		if i == 0 || !math.IsNaN(a[i]) && !math.IsNaN(b[i]) {
			knownXs, knownA, knownB = append(knownXs, x), append(knownA, a[i]), append(knownB, b[i])
		}
	}
	return knownXs, knownA, knownB
}

// tie is the largest lead in log wealth that counts as none. It covers the rounding error of millions of periods.
const tie = 1e-9

// IsLead reports that a difference in log wealth is positive by more than rounding error.
func IsLead(difference float64) bool { return difference > tie }

// IsTie reports that a difference in log wealth is within rounding error of 0.
func IsTie(difference float64) bool { return math.Abs(difference) <= tie }

// BreakEvenSize is like [BreakEvenFee] for the money that both accounts start with, under market impact.
func BreakEvenSize(sizes, logWealth, benchmark []float64) float64 {
	sizes, logWealth, benchmark = knownPoints(sizes, logWealth, benchmark)
	if !IsLead(logWealth[0] - benchmark[0]) {
		return math.NaN()
	}
	behind := 1
	for behind < len(sizes) && IsLead(logWealth[behind]-benchmark[behind]) {
		behind++
	}
	if behind == len(sizes) {
		return math.Inf(1)
	}
	// With d log W = (g - k sqrt(size W)) dt, 1/sqrt(W) is linear in sqrt(size).
	roots, leads := make([]float64, len(sizes)), make([]float64, len(sizes))
	for i, size := range sizes {
		unit := logWealth[behind-1] // keeps the exponentials in range
		roots[i] = math.Sqrt(size)
		leads[i] = math.Exp((unit-benchmark[i])/2) - math.Exp((unit-logWealth[i])/2)
	}
	root := crossing(roots, leads, behind)
	return root * root
}

// crossing returns the x between xs[behind-1] and xs[behind] at which the lead reaches 0, on a cubic through the
// four nearest points. Points with a total loss are left out. Sometimes a strategy is ahead at one x and ruined at the
// next, so that the cubic has no root there. The result is then the midpoint of the two.
func crossing(xs, leads []float64, behind int) float64 {
	var nearXs, nearLeads []float64
	from := max(min(behind-2, len(xs)-4), 0)
	for i := from; i < min(from+4, len(xs)); i++ {
		if !math.IsInf(leads[i], 0) && !math.IsNaN(leads[i]) {
			nearXs = append(nearXs, xs[i])
			nearLeads = append(nearLeads, leads[i])
		}
	}
	low, high := xs[behind-1], xs[behind]
	if !(interpolate(nearXs, nearLeads, low) > 0 && interpolate(nearXs, nearLeads, high) <= 0) {
		return (low + high) / 2
	}
	for range 60 {
		if middle := (low + high) / 2; interpolate(nearXs, nearLeads, middle) > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// firstTie estimates where a lead has ended, given that it is a tie at fees[tied]. A strategy that stops trading ties with
// cash at every higher fee, so that point is only a limit. The estimate extends the line through the two points before it,
// or is the midpoint if there is no such falling line.
func firstTie(fees, leads []float64, tied int) float64 {
	last := tied - 1
	if last == 0 || !(leads[last] < leads[last-1]) {
		return (fees[last] + fees[tied]) / 2
	}
	slope := (leads[last] - leads[last-1]) / (fees[last] - fees[last-1])
	return min(fees[last]-leads[last]/slope, fees[tied])
}

// interpolate evaluates the polynomial through some points, in Lagrange's form.
func interpolate(xs, ys []float64, x float64) (y float64) {
	for i, term := range ys {
		for j := range xs {
			if j != i {
				term *= (x - xs[j]) / (xs[i] - xs[j])
			}
		}
		y += term
	}
	return y
}
