package main

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/backtest/internal/console"
	"example.com/backtest/internal/flags"
	"example.com/backtest/strategies/external"
	"example.com/backtest/strategies/syntax"
)

// The Python package starts the program with one of these as its first argument. After clientCommand come a greeting and
// an ordinary command line.
const (
	clientCommand = "__client"
	flagsCommand  = "__flags"
)

// A greeting is what the Python package has to say besides flags, as JSON.
type greeting struct {
	Functions []string `json:"functions"`
	DataSets  []string `json:"datasets"`
}

// serve hands standard input and output over to the Python package, and declares its strategies.
func (a *app) serve(encoded string) error {
	var g greeting
	if err := json.Unmarshal([]byte(encoded), &g); err != nil {
		return err
	}
	c := &a.config
	a.client = external.NewClient(c.Stdin, c.Stdout)
	c.Stdin, c.Stdout = strings.NewReader(""), a.client
	c.Stderr = console.WithDisplay{Writer: c.Stderr, Show: a.client.SendProgress}
	c.DataSetNames = g.DataSets
	for _, name := range g.Functions {
		c.Own = append(c.Own, a.client.Definition(name))
	}
	return nil
}

// sendOutcome tells the Python package the spec of each label, and the job's result if that can be encoded.
func (a *app) sendOutcome(result json.Marshaler) error {
	specs := map[string]string{}
	for _, list := range a.config.Strategies {
		parts, _ := syntax.Split(list) // the job has checked it
		for _, part := range parts {
			if label, spec := syntax.CutLabel(part); label != "" {
				specs[label] = spec
			}
		}
	}
	return a.client.SendResult(specs, result)
}

// describeFlags prints what each flag of each command takes, as JSON.
func describeFlags(root *cobra.Command, out io.Writer) error {
	commands := map[string]map[string]flags.Shape{}
	for _, cmd := range append(root.Commands(), root) {
		shapes := map[string]flags.Shape{}
		cmd.Flags().VisitAll(func(f *pflag.Flag) { shapes[f.Name] = flags.ShapeOf(f) })
		commands[cmd.Name()] = shapes
	}
	return json.NewEncoder(out).Encode(commands)
}
