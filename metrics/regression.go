package metrics

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/backtest/internal/vec"
)

// NeweyWest estimates the variance of the sum of some terms whose mean is 0, and which may be correlated over some lags:
// Σ u_t² + 2 Σ_j (1 - j/(lags+1)) Σ_t u_t u_{t-j} (Newey and West 1987).
func NeweyWest(terms []float64, lags int) float64 {
	variance := vec.Dot(terms, terms)
	for j := 1; j <= lags && j < len(terms); j++ {
		variance += 2 * (1 - float64(j)/float64(lags+1)) * vec.Dot(terms[j:], terms)
	}
	return max(variance, 0)
}

// UsualLags returns floor(4 (T/100)^(2/9)), the rule of Newey and West (1994) for T observations.
func UsualLags(count int) int { return int(4 * math.Pow(float64(count)/100, 2.0/9)) }

// A Regression fits any number of series to the same factors and a constant, by least squares.
type Regression struct {
	design *mat.Dense // X, whose first column is the constant
	// inverse is (X'X)^-1 X'. Each row gives one coefficient.
	inverse mat.Dense
}

// ErrCollinear is the error of factors that leave the loadings open.
var ErrCollinear = errors.New("a factor is constant, or a combination of the others")

// NewRegression takes a series for each factor. They must be longer than their number plus 1.
func NewRegression(factors [][]float64) (*Regression, error) {
	r := &Regression{design: mat.NewDense(len(factors[0]), len(factors)+1, nil)}
	for t := range factors[0] {
		r.design.Set(t, 0, 1)
	}
	for j, factor := range factors {
		r.design.SetCol(j+1, factor)
	}
	var svd mat.SVD
	const least = 1e-10 // of a singular value, as a share of the largest
	if !svd.Factorize(r.design, mat.SVDThin) || svd.Rank(least) <= len(factors) {
		return nil, ErrCollinear
	}
	var u, v mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	values := svd.Values(nil)
	v.Apply(func(_, j int, x float64) float64 { return x / values[j] }, &v)
	r.inverse.Mul(&v, u.T())
	return r, nil
}

// A Fit has the constant's coefficient first, and then each factor's. The t statistics use [NeweyWest] with [UsualLags],
// and no correction for small samples. They are NaN for a series that the factors explain exactly.
type Fit struct {
	Coefficients, TStatistics []float64
	RSquared                  float64
}

// Fit regresses a series.
func (r *Regression) Fit(y []float64) (f Fit) {
	count, width := r.design.Dims()
	for j := range width {
		f.Coefficients = append(f.Coefficients, vec.Dot(y, r.inverse.RawRowView(j)))
	}
	residuals, terms := make([]float64, count), make([]float64, count)
	for t := range residuals {
		residuals[t] = y[t] - vec.Dot(f.Coefficients, r.design.RawRowView(t))
	}
	const rounding = 1e-28 // the square of what compounding leaves in a return
	squares, total := vec.Dot(residuals, residuals), stat.Variance(y, nil)*float64(count-1)
	f.RSquared = math.NaN()
	if total > rounding*float64(count) {
		f.RSquared = 1 - squares/total
	}
	for j, coefficient := range f.Coefficients {
		vec.Product(terms, residuals, r.inverse.RawRowView(j), 1)
		t := coefficient / math.Sqrt(NeweyWest(terms, UsualLags(count)))
		if squares <= rounding*float64(count) {
			t = math.NaN()
		}
		f.TStatistics = append(f.TStatistics, t)
	}
	return f
}
