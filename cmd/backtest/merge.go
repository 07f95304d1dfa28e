package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/backtest/reports"
	"example.com/backtest/research"
)

func (a *app) mergeCommand() *cobra.Command {
	var output outputFlags
	cmd := &cobra.Command{
		Use:     "merge DIR...",
		Short:   "Join the shards of a sweep into its report",
		Example: "  backtest merge shards/* --out sweep-report",
		RunE:    func(cmd *cobra.Command, dirs []string) error { return a.merge(cmd, dirs, &output) },
	}
	output.register(cmd)
	return cmd
}

func (a *app) merge(cmd *cobra.Command, dirs []string, output *outputFlags) error {
	if len(dirs) == 0 {
		return usage("no shards; name the --out folder of each, as in backtest merge shards/*")
	}
	if err := output.parse(); err != nil {
		return err
	}
	inputs := inputPaths(cmd)
	for _, dir := range dirs {
		inputs = append(inputs, filepath.Join(dir, research.HeaderFile), filepath.Join(dir, research.BodyFile))
	}
	e, parts, err := research.Load(dirs)
	if err != nil {
		return err
	}
	folder, err := reports.OpenFolder(output.dir, inputs, output.formats...)
	if err != nil {
		return err
	}
	defer folder.Discard()
	grid, err := a.catalogue.ParseGrid(e.Specs...)
	if err != nil {
		return err
	}
	sweep, err := e.Sweep(grid)
	if err != nil {
		return err
	}
	r, err := a.combine(cmd.Context(), e, sweep, grid, parts, effectiveFlags(cmd))
	if err != nil {
		return err
	}
	return a.publish(cmd.Context(), r, folder, output)
}
