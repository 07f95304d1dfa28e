package data

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"time"

	"example.com/backtest/data/synthetic"
	"example.com/backtest/option"
)

// WriteSyntheticVolumes streams the prices of [WriteSynthetic] as a long table, with the shares traded. An asset's
// usual money traded is log-uniform from 10 to 100 million a period, and each period's is log-normal around that.
func WriteSyntheticVolumes(w io.Writer, o Synthetic) error {
	g, err := synthetic.New(synthetic.Spec(o))
	if err != nil {
		return err
	}
	if !g.Dated() {
		return option.Invalid("Periods", "{WithVolumes} needs dates, and so many {Periods} have none")
	}
	random := rand.New(rand.NewPCG(o.Seed, 1))
	names := g.Names()
	usual := make([]float64, g.Assets)
	for i := range usual {
		usual[i] = math.Pow(10, 7+random.Float64())
	}
	out := bufio.NewWriterSize(w, 64<<10)
	fmt.Fprintln(out, "date,asset,close,volume")
	for ; g.Period <= g.Periods; g.Advance() {
		date := g.Date.Format(time.DateOnly)
		for i, price := range g.Quotes {
			if math.IsNaN(price) {
				continue
			}
			money := usual[i] * math.Exp(0.3*random.NormFloat64())
			if _, err := fmt.Fprintf(out, "%s,%s,%v,%.6g\n", date, names[i], price, money/price); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}
