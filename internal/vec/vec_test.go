package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A call runs a kernel, or its twin, on four vectors and a matrix of m rows, and returns its results.
type call func(twin bool, a, b, c, d, rows []float64, m int) []float64

func pick[F any](twin bool, kernel, plain F) F {
	if twin {
		return plain
	}
	return kernel
}

func list(values ...float64) []float64 { return values }

var calls = map[string]call{
	"Dot": func(t bool, a, b, _, _, _ []float64, _ int) []float64 { return list(pick(t, Dot, plainDot)(a, b)) },
	"Moments": func(t bool, a, b, _, _, _ []float64, _ int) []float64 {
		return list(pick(t, Moments, plainMoments)(a, b, 0.3))
	},
	"Powers": func(t bool, a, _, _, _, _ []float64, _ int) []float64 {
		return list(pick(t, Powers, plainPowers)(a, 0.3))
	},
	"Dispersion": func(t bool, a, _, _, _, _ []float64, _ int) []float64 {
		return list(pick(t, Dispersion, plainDispersion)(a, 2, 0.3, 0.9, 0.2))
	},
	"Range": func(t bool, a, _, _, _, _ []float64, _ int) []float64 { return list(pick(t, Range, plainRange)(a)) },
	"Scale": func(t bool, a, b, _, _, _ []float64, _ int) []float64 {
		pick(t, Scale, plainScale)(a, b, 3)
		return nil
	},
	"AddScaled": func(t bool, a, b, _, _, _ []float64, _ int) []float64 {
		return list(pick(t, AddScaled, plainAddScaled)(a, a, b, -2, 0.3))
	},
	"AddPair": func(t bool, a, b, c, _, _ []float64, _ int) []float64 {
		pick(t, AddPair, plainAddPair)(a, b, c, -2, 0.3)
		return nil
	},
	"Steepest": func(t bool, a, b, c, tags, _ []float64, m int) []float64 {
		for i := range tags {
			tags[i] = Tag(i%3, 5*i)
		}
		rising, falling := pick(t, Steepest, plainSteepest)(a, b, c, tags, Tag(m%3, 0))
		return list(rising, falling, float64(IndexOf(rising)), float64(IndexOf(falling)))
	},
	"Product": func(t bool, a, b, c, _, _ []float64, _ int) []float64 {
		return list(pick(t, Product, plainProduct)(a, b, c, 3))
	},
	"Quotient": func(t bool, a, b, c, _, _ []float64, _ int) []float64 {
		pick(t, Quotient, plainQuotient)(a, b, c, 0.2)
		return nil
	},
	"Excess": func(t bool, a, b, c, _, _ []float64, _ int) []float64 {
		return list(pick(t, Excess, plainExcess)(a, b, c))
	},
	"Project": func(t bool, a, b, c, _, _ []float64, m int) []float64 {
		if len(a) > 0 {
			pick(t, Project, plainProject)(a, b, c, float64(m-4), 0.5)
		}
		return nil
	},
	"SignedRatio": func(t bool, a, b, c, _, _ []float64, _ int) []float64 {
		pick(t, SignedRatio, plainSignedRatio)(a, b, c, -0.5, 0.3)
		return nil
	},
	"Shrink": func(t bool, a, b, _, _, _ []float64, _ int) []float64 {
		return list(pick(t, Shrink, plainShrink)(a, b, 0.1))
	},
	"Trim": func(t bool, a, b, _, _, _ []float64, _ int) []float64 {
		pick(t, Trim, plainTrim)(a, b, 0.5)
		return nil
	},
	"Sides": func(t bool, a, _, _, _, _ []float64, _ int) []float64 { return list(pick(t, Sides, plainSides)(a)) },
	"Exp": func(t bool, a, b, _, _, _ []float64, _ int) []float64 {
		_, _, top := plainRange(b)
		return list(pick(t, Exp, plainExp)(a, b, top, 3))
	},
	"Softmax": func(t bool, a, b, c, _, _ []float64, _ int) []float64 {
		return list(pick(t, Softmax, plainSoftmax)(a, b, c, 2, 0.5, 3))
	},
	"Deviate": func(t bool, a, b, c, d, _ []float64, _ int) []float64 {
		pick(t, Deviate, plainDeviate)(a, b, c, d)
		return nil
	},
	"Claims": func(t bool, a, b, c, d, _ []float64, _ int) []float64 {
		return list(pick(t, Claims, plainClaims)(a, b, c, d, 0.1, 1.5, 0.2, 0.4))
	},
	"Rebalance": func(t bool, a, b, c, _, _ []float64, _ int) []float64 {
		return list(pick(t, Rebalance, plainRebalance)(a, b, c, 0.7, 1.2))
	},
	"RebalanceAndCheck": func(t bool, a, b, c, _, _ []float64, _ int) []float64 {
		return list(pick(t, RebalanceAndCheck, plainRebalanceAndCheck)(a, b, c, 1.2))
	},
	"FeeLine": func(t bool, a, b, c, _, _ []float64, _ int) []float64 {
		for i := range c {
			c[i] = math.Abs(c[i])
		}
		return list(pick(t, FeeLine, plainFeeLine)(a, b, c, 0.9))
	},
	"ImpactLine": func(t bool, a, b, c, _, _ []float64, _ int) []float64 {
		return list(pick(t, ImpactLine, plainImpactLine)(a, b, c, 0.9))
	},
	"Clip": func(t bool, a, b, c, d, _ []float64, _ int) []float64 {
		return list(pick(t, Clip, plainClip)(a, b, c, d, 0.1))
	},
	"ClipScaled": func(t bool, a, b, c, d, _ []float64, _ int) []float64 {
		return list(pick(t, ClipScaled, plainClipScaled)(a, b, c, d, 0.7, 1.5))
	},
	"ScaleBySign": func(t bool, a, b, _, _, _ []float64, _ int) []float64 {
		pick(t, ScaleBySign, plainScaleBySign)(a, b, 0.7, 1.5)
		return nil
	},
	"SoftStep": func(t bool, a, b, c, _, _ []float64, _ int) []float64 {
		return list(pick(t, SoftStep, plainSoftStep)(a, b, c, 1.5, 0.6, 0.1, 0.2))
	},
	"Outside": func(t bool, a, b, c, _, _ []float64, _ int) []float64 {
		return list(pick(t, Outside, plainOutside)(a, b, c))
	},
	"Tally": func(t bool, a, b, c, d, _ []float64, _ int) []float64 {
		return list(pick(t, Tally, plainTally)(a, b, c, d, 0.9))
	},
	"MeanPrice": func(t bool, a, _, _, _, rows []float64, m int) []float64 {
		pick(t, MeanPrice, plainMeanPrice)(a, rows[:m*len(a)], 0.2)
		return nil
	},
	"PeakPrice": func(t bool, a, _, _, _, rows []float64, m int) []float64 {
		pick(t, PeakPrice, plainPeakPrice)(a, rows[:m*len(a)], 1)
		return nil
	},
	"Combine": func(t bool, a, _, _, _, rows []float64, m int) []float64 {
		pick(t, Combine, plainCombine)(a, rows[:m], rows, len(a)+1)
		return nil
	},
	"CombinePicked": func(t bool, a, _, _, _, rows []float64, m int) []float64 {
		pick(t, CombinePicked, plainCombinePicked)(a, rows[:m], rows, []int{m - 1, 0, 2, 2, 6, 1, 4}, len(a)+1)
		return nil
	},
	"CombineByColumn": func(t bool, a, _, _, _, rows []float64, m int) []float64 {
		pick(t, CombineByColumn, plainCombineByColumn)(a, rows[:max((m-1)*(len(a)+1)+1, 0)], rows, len(a)+1)
		return nil
	},
	"Dots": func(t bool, a, _, _, _, rows []float64, m int) []float64 {
		dst := make([]float64, m)
		pick(t, Dots, plainDots)(dst, a, rows, len(a)+1)
		return dst
	},
	"Distances": func(t bool, a, _, _, _, rows []float64, m int) []float64 {
		dst := make([]float64, m)
		pick(t, Distances, plainDistances)(dst, a, rows, len(a)+1)
		return dst
	},
}

// run returns the results and all of memory, so that a write past a slice's end shows.
// The given values replace elements at random.
func run(kernel call, twin bool, n, m int, values ...float64) []float64 {
	random := rand.New(rand.NewPCG(uint64(n), uint64(m)))
	memory := make([]float64, (4+m)*(n+5))
	for i := range memory {
		memory[i] = random.Float64()*1.5 - 0.25
	}
	for _, value := range values {
		memory[random.IntN(len(memory))] = value
	}
	part := func(i int) []float64 { return memory[i*(n+5):][:n:n] }
	return append(kernel(twin, part(0), part(1), part(2), part(3), memory[4*(n+5):], m), memory...)
}

func agree(got, want float64) bool {
	if math.IsNaN(want) || math.IsInf(want, 0) {
		return got == want || math.IsNaN(got) && math.IsNaN(want)
	}
	return math.Abs(got-want) <= 1e-13*(1+math.Abs(want))
}

// widths lists the instruction sets that this processor has, plain Go first.
func widths() []int {
	if widest() == 8 {
		return []int{1, 4, 8}
	}
	return slices.Compact([]int{1, widest()})
}

func useWidth(tb testing.TB, width int) {
	Width = width
	tb.Cleanup(func() { Width = widest() })
}

func onEach(t *testing.T, widths []int, test func(*testing.T)) {
	for _, width := range widths {
		t.Run(fmt.Sprint("width ", width), func(t *testing.T) {
			useWidth(t, width)
			test(t)
		})
	}
}

func TestKernelsAgreeWithTheirTwins(t *testing.T) { onEach(t, widths()[1:], agreeWithTwins) }

func agreeWithTwins(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for name, kernel := range calls {
		t.Run(name, func(t *testing.T) {
			for _, values := range [][]float64{nil, {nan}, {inf}, {-inf}, slices.Repeat([]float64{nan, inf, -inf}, 8)} {
				if values != nil && name == "Project" { // its input must be finite
					continue
				}
				for n := 0; n < 240; n += 1 + n/70*6 { // every tail, and then every tile of Combine
					for _, m := range []int{0, 1, 4, 7} {
						if !slices.EqualFunc(run(kernel, false, n, m, values...), run(kernel, true, n, m, values...), agree) {
							t.Fatalf("it differs from its twin on %d elements and %d rows, with %v among them", n, m, values)
						}
					}
				}
			}
		})
	}
}

// The error allowed is a few roundings, and half of one in the power.
func TestSoftmaxIsAccurateOverItsRange(t *testing.T) { onEach(t, widths(), softmaxIsAccurate) }

func softmaxIsAccurate(t *testing.T) {
	powers := []float64{math.Inf(-1)}
	for p := 0.0; p > -720; p -= 0.0137 {
		powers = append(powers, p)
	}
	got := make([]float64, len(powers))
	sum := Softmax(got, powers, got, 0, 0, 1)
	for i, p := range powers {
		if want := math.Exp(p); p < -693 && got[i] != 0 || p > -692 && !(math.Abs(got[i]*sum-want) <= (8e-16-5e-17*p)*want) {
			t.Fatalf("exp(%v) = %v, want %v", p, got[i]*sum, want)
		}
	}
}

func TestPriceRatiosAreCapped(t *testing.T) {
	got := make([]float64, 4)
	MeanPrice(got, []float64{0, 1e300, 1e-300, 2, 1, 1e300, 1, 2}, 1)
	if want := []float64{Ceiling, Ceiling, Ceiling, 1.75}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPickOutsideTheRowsPanics(t *testing.T) {
	onEach(t, widths(), func(t *testing.T) {
		for _, row := range []int{-1, 2} {
			func() {
				defer func() {
					if recover() == nil {
						t.Errorf("CombinePicked read row %d of 2", row)
					}
				}()
				CombinePicked(make([]float64, 16), []float64{1, 1}, make([]float64, 32), []int{0, row}, 16)
			}()
		}
	})
}

func TestShortSlicePanics(t *testing.T) {
	onEach(t, widths(), func(t *testing.T) {
		defer func() {
			if recover() == nil {
				t.Error("Dot read past the end of a slice")
			}
		}()
		Dot(make([]float64, 201), make([]float64, 200))
	})
}
