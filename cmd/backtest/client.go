package main

import (
	"strings"

	"example.com/backtest/strategies/external"
)

// clientCommand is the first argument when the Python package starts the program. The second holds the names of the
// package's strategies, and the rest are an ordinary command line.
const clientCommand = "__client"

// serve hands standard input and output over to the Python package, and declares its strategies.
func (a *app) serve(names string) {
	a.client = external.NewClient(a.config.Stdin, a.config.Stdout)
	a.config.Stdin = strings.NewReader("")
	a.config.Stdout = a.client
	for _, name := range strings.Fields(names) {
		a.config.Own = append(a.config.Own, a.client.Definition(name))
	}
}
