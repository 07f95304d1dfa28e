package page

import (
	"io"

	"example.com/backtest/engine"
)

// Run is the page of a run.
type Run struct {
	Frame
	Tables, Windows                        []Table
	Survival, Capacity, Bindings, Leverage Table
	Signals, Factors                       Table
	// FactorSpan names the returns that were regressed on the factors.
	FactorSpan string
	// Bounds holds sentences on the bounds on regret, and MissingBounds on why some strategies have none.
	Bounds, MissingBounds []string

	Rules     engine.Rules
	Benchmark string
	// AlphaMarket says what alpha and beta refer to, if that is not the benchmark.
	AlphaMarket string
	// Reference reports that the benchmark is never traded, and Ruined that some strategy lost everything.
	Reference, Ruined, Absences, Switching bool
}

// Write writes the page.
func (p Run) Write(out io.Writer) error { return write(out, "run.html", p, p.Charts) }

// Sweep is the page of a sweep.
type Sweep struct {
	Frame
	// Measure names what ranks the Leaders. BestOfEach has the best setting of each spec, if there are several.
	Measure             string
	Leaders, BestOfEach Table
}

// Write writes the page.
func (p Sweep) Write(out io.Writer) error { return write(out, "sweep.html", p, p.Charts) }

// Comparison is the page of the same strategies on several data sets.
type Comparison struct {
	Frame
	Measures, Ranks, Fees []Panel
}

// A Panel is a table and what it shows.
type Panel struct {
	Table
	Caption string
}

// Write writes the page.
func (p Comparison) Write(out io.Writer) error { return write(out, "compare.html", p, p.Charts) }

// Lab is the page of an experiment on the growth of regret.
type Lab struct {
	Frame
	Table Table
}

// Write writes the page.
func (p Lab) Write(out io.Writer) error { return write(out, "lab.html", p, p.Charts) }
