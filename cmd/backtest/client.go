package main

import (
	"strings"

	"example.com/backtest/strategies/external"
)

// clientCommand, and then the names of its strategies, come before the command line that the Python package gives.
const clientCommand = "__client"

// serve makes standard input and output the line to a client.
func (a *app) serve(names string) {
	a.client = external.NewClient(a.config.Stdin, a.config.Stdout)
	a.config.Stdin, a.config.Stdout = strings.NewReader(""), a.client
	for _, name := range strings.Fields(names) {
		a.config.Own = append(a.config.Own, a.client.Definition(name))
	}
}
