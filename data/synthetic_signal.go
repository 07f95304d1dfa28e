package data

import (
	"bufio"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"example.com/backtest/data/synthetic"
	"example.com/backtest/internal/ranks"
	"example.com/backtest/internal/vec"
)

// A PlantedSignal foretells a synthetic market's returns over some periods ahead, with an expected rank correlation of IC.
type PlantedSignal struct {
	IC      float64
	Horizon int
}

// Write streams the scores of the assets that have a price, as a wide table. Its rows are dated if the market is, when it is
// written as the given kind.
//
// At each close, normal numbers are handed out in the order of the returns ahead. A score is rho times its asset's number,
// plus normal noise that lasts about as long as the horizon, so that the scores do too.
func (p PlantedSignal) Write(w io.Writer, o Synthetic, kind Kind) error {
	m, err := Generate(o)
	if err != nil {
		return err
	}
	g, _ := synthetic.New(synthetic.Spec(o)) // Generate has checked it
	random := rand.New(rand.NewPCG(o.Seed, 2))
	ahead, noise := make([]float64, g.Assets), normals(random, g.Assets)
	persistence := 1 - 1/float64(p.Horizon)
	out := bufio.NewWriterSize(w, 64<<10)
	dated := g.Dated() && kind != Relatives
	line := []byte("from_close")
	if dated {
		line = []byte("date")
	}
	for _, name := range g.Names() {
		line = append(append(line, ','), name...)
	}
	var ranker ranks.Ranker
	for ; g.Period <= g.Periods; g.Advance() {
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
		for i, quote := range g.Quotes {
			ahead[i] = 1 + 0*quote // NaN without a price
			noise[i] = persistence*noise[i] + math.Sqrt(1-persistence*persistence)*random.NormFloat64()
		}
		for period := g.Period + 1; period <= min(g.Period+p.Horizon, g.Periods); period++ {
			vec.Product(ahead, ahead, m.Row(period), 1)
		}
		ranker.Sort(ahead)
		rho, truth := pearsonFor(p.IC, ranker.Len()), normals(random, ranker.Len())
		if g.Period < g.Periods {
			slices.Sort(truth)
		}
		for k, i := range ranker.Order {
			ahead[i] = rho*truth[k] + math.Sqrt(1-rho*rho)*noise[i]
		}
		line = strconv.AppendInt(line[:0], int64(g.Period), 10)
		if dated {
			line = g.Date.AppendFormat(line[:0], time.DateOnly)
		}
		for _, score := range ahead {
			line = append(line, ',')
			if !math.IsNaN(score) {
				line = strconv.AppendFloat(line, score, 'f', 6, 64)
			}
		}
	}
	_, _ = out.Write(append(line, '\n')) // Flush reports the error
	return out.Flush()
}

func normals(random *rand.Rand, count int) []float64 {
	numbers := make([]float64, count)
	for i := range numbers {
		numbers[i] = random.NormFloat64()
	}
	return numbers
}

// pearsonFor returns the correlation of normal pairs at which m of them have an expected rank correlation. That is
// 6 (asin(rho) + (m-2) asin(rho/2)) / (pi (m+1)) (Moran 1948), which rises with rho.
func pearsonFor(spearman float64, m int) float64 {
	low, high := -1.0, 1.0
	for range 30 {
		rho := (low + high) / 2
		if 6*(math.Asin(rho)+float64(m-2)*math.Asin(rho/2))/(math.Pi*float64(m+1)) < spearman {
			low = rho
		} else {
			high = rho
		}
	}
	return (low + high) / 2
}
