// Command shortestpath picks a route each day before it knows that day's costs, and prints its regret
// against the best fixed route in hindsight. The CSV file has a column for each edge, headed FROM>TO,
// and a row for each day. Routes run from the first edge's start to the last edge's end.
//
//	go run ./examples/shortestpath examples/shortestpath/synthetic.csv
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"example.com/backtest/examples/internal/table"
	"example.com/backtest/oco"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: shortestpath FILE.csv")
	}
	if err := run(os.Stdout, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, path string) error {
	header, days, err := table.Read(path)
	if err != nil {
		return err
	}
	flows, err := parseGraph(header)
	if err != nil {
		return fmt.Errorf("%s:1: %w", path, err)
	}
	total, best := oco.LinearTotal{Set: flows}, make([]float64, flows.Dim())
	for _, costs := range days {
		total.Add(costs)
	}
	total.Minimize(best, 0)
	fmt.Fprint(out, "best route:")
	for edge, flow := range best {
		if flow > 0 {
			fmt.Fprintf(out, " %q", header[edge])
		}
	}
	least := total.Cost.Value(best)
	fmt.Fprintf(out, "\n%-7s %10s %10s %10s %10s\n", "learner", "online", "best", "regret", "bound")

	for _, l := range []struct {
		name    string
		learner oco.GradientLearner
	}{{"ogd", oco.NewOGD(flows, oco.Anytime(1))}, {"ftrl", oco.NewFTRL(flows, oco.Anytime(1))}} {
		var online float64
		for _, costs := range days {
			f := oco.Linear(costs)
			online += f.Value(l.learner.Point()) // the expected cost of a route drawn from the flow
			l.learner.Descend(f.Gradient(l.learner.Point()))
		}
		fmt.Fprintf(out, "%-7s %10.3f %10.3f %10.3f %10.3f\n", l.name, online, least, online-least, l.learner.Bound())
	}
	return nil
}

func parseGraph(header []string) (*oco.Flows, error) {
	numbers := map[string]int{}
	node := func(name string) int {
		name = strings.TrimSpace(name)
		if _, known := numbers[name]; !known {
			numbers[name] = len(numbers)
		}
		return numbers[name]
	}
	edges := make([]oco.Edge, len(header))
	for i, heading := range header {
		from, to, found := strings.Cut(heading, ">")
		if !found {
			return nil, fmt.Errorf("column %d is headed %q, not FROM>TO", i+1, heading)
		}
		edges[i] = oco.Edge{From: node(strings.TrimSuffix(from, "-")), To: node(to)}
	}
	return oco.NewFlows(edges, edges[0].From, edges[len(edges)-1].To)
}
