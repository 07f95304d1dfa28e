// Command backtest runs online portfolio-selection strategies over a file of prices.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"example.com/backtest/data"
	"example.com/backtest/strategies"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	// A closed pipe then fails a write, and does not kill the run halfway through its report.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	collectLazily()
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// An app is what every subcommand shares.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	catalogue      *strategies.Catalogue
	log            zerolog.Logger

	config                  string
	jobs                    int
	quiet, verbose, logJSON bool
	// started is set once the command line has been understood.
	started bool
}

// A usageError is a mistake on the command line, as opposed to one in a file.
type usageError struct{ error }

func usage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// execute runs the command line and returns the exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, catalogue: strategies.Builtin()}
	root := a.commands()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted; nothing was written")
	}
	if !errors.Is(err, syscall.EPIPE) { // whoever closed the pipe has read enough
		a.startLog()
		a.log.Error().Msg(strings.Join(strings.Fields(err.Error()), " "))
	}
	_, wrongFlag := errors.AsType[*data.OptionError](err)
	if _, wrongUsage := errors.AsType[usageError](err); wrongUsage || wrongFlag || !a.started {
		return 2
	}
	return 1
}

func (a *app) commands() *cobra.Command {
	root := a.runCommand()
	root.Version, root.SilenceErrors, root.SilenceUsage = version(), true, true
	root.SetVersionTemplate("backtest {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return usage("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(a.listCommand(), a.solveCommand(), a.generateCommand(), a.sweepCommand(), a.mergeCommand(), a.nextCommand())

	flags := root.PersistentFlags()
	flags.StringVar(&a.config, "config", "", "a TOML `FILE` of flags, which the command line overrides")
	flags.IntVar(&a.jobs, "jobs", 0, "use at most `N` cores (default all)")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "write only errors to standard error")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "also write timings to standard error")
	flags.BoolVar(&a.logJSON, "log-json", false, "write standard error as JSON lines")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		a.started = true
		if err := applyConfig(a.config, cmd); err != nil {
			return err
		}
		if a.jobs < 0 {
			return usage("--jobs is %d; it must be 1 or more, or 0 for all cores", a.jobs)
		}
		if a.jobs > 0 {
			runtime.GOMAXPROCS(min(a.jobs, 4*runtime.NumCPU()))
		}
		a.startLog()
		return nil
	}
	return root
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
		return usage("unknown command %q; did you mean %s?", args[0], similar[0])
	}
	return usage("unexpected argument %q; name each file with --data, and see %s --help", args[0], cmd.CommandPath())
}
