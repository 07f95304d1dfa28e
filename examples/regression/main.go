// Command regression learns a linear model online, on a ball, under each of four losses, and prints its
// regret against the best fixed model in hindsight. The last column of the CSV file is the target, and
// the others are the features. The logistic loss classifies: a target above 0 is one class, and any
// other target the other.
//
//	go run ./examples/regression examples/regression/synthetic.csv
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"example.com/backtest/examples/internal/table"
	"example.com/backtest/oco"
)

func main() {
	log.SetFlags(0)
	radius := flag.Float64("radius", 2, "the greatest length of the coefficients")
	flag.Parse()
	if flag.NArg() != 1 || !(*radius > 0) {
		log.Fatal("usage: regression [-radius R] FILE.csv")
	}
	if err := run(os.Stdout, flag.Arg(0), *radius); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, path string, radius float64) error {
	header, rows, err := table.Read(path)
	if err != nil {
		return err
	}
	features := len(header) - 1
	if features < 1 || features > 50 {
		return fmt.Errorf("%s needs from 1 to 50 columns of features, and then the target", path)
	}
	ball := oco.Ball{Coordinates: features, Radius: radius}
	fmt.Fprintf(out, "%-9s %10s %10s %10s %10s  %s\n", "loss", "online", "best", "regret", "bound", "best coefficients")
	for _, loss := range []struct {
		name    string
		penalty oco.Penalty
	}{{"squared", oco.Squared}, {"absolute", oco.Absolute}, {"huber", oco.Huber(1)}, {"logistic", classify}} {
		learner := oco.NewOGD(ball, oco.Anytime(1))
		total := oco.BallTotal{Ball: ball}
		var online float64
		for _, row := range rows {
			f := &oco.Regression{Penalty: loss.penalty, Features: row[:features], Targets: row[features:]}
			online += f.Value(learner.Point()) // predict first, and only then learn
			learner.Descend(f.Gradient(learner.Point()))
			total.Losses = append(total.Losses, f)
		}
		best := make([]float64, features)
		total.Minimize(best, 0)
		least := total.Value(best)
		fmt.Fprintf(out, "%-9s %10.3f %10.3f %10.3f %10.3f  %.3f\n", loss.name, online, least, online-least, learner.Bound(), best)
	}
	return nil
}

// classify lets the classes be 1 and 0 as well as 1 and -1.
func classify(prediction, target float64) (cost, slope float64) {
	if target <= 0 {
		target = -1
	}
	return oco.Logistic(prediction, target)
}
