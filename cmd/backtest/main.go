// Command backtest runs online portfolio-selection strategies over a file of prices.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/backtest"
	"example.com/backtest/internal/console"
	"example.com/backtest/internal/memory"
	"example.com/backtest/option"
	"example.com/backtest/strategies"
	"example.com/backtest/strategies/external"
)

var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

func main() {
	memory.SpareAddressSpace()
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals...)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	// With SIGPIPE caught, a write to a closed pipe returns an error, and does not kill the run halfway through its report.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	collectLazily()
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// An app is what every subcommand shares.
type app struct {
	config    backtest.Config
	catalogue *strategies.Catalogue
	client    *external.Client // nil unless the Python package started the program
	// started is set once the command line has been understood.
	started bool
}

// usage returns a mistake on the command line, as opposed to one in a file.
func usage(format string, args ...any) error { return option.Invalid("Arguments", format, args...) }

// execute runs the command line and returns the exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{config: backtest.Config{Stdin: stdin, Stdout: stdout, Stderr: stderr}, catalogue: strategies.Builtin()}
	root := a.commands()
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := a.dispatch(ctx, root, args)
	if err == nil {
		return 0
	}
	if !errors.Is(err, syscall.EPIPE) { // whoever closed the pipe has read enough
		console.New(stderr, true, false, a.config.LogJSON).Error(option.WithFlags(err))
	}
	if option.IsInvalid(err) || !a.started {
		return 2
	}
	return 1
}

// dispatch carries out a command line, which may be one of the Python package's.
func (a *app) dispatch(ctx context.Context, root *cobra.Command, args []string) error {
	if len(args) == 1 && args[0] == flagsCommand {
		return describeFlags(root, a.config.Stdout)
	}
	if len(args) > 1 && args[0] == clientCommand {
		if err := a.serve(args[1]); err != nil {
			return err
		}
		args = args[2:]
	}
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}
