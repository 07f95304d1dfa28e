package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/term"

	"example.com/backtest/reports"
)

// startLog sets up standard error as the flags ask.
func (a *app) startLog() {
	level := zerolog.InfoLevel
	if a.quiet {
		level = zerolog.ErrorLevel
	} else if a.verbose {
		level = zerolog.DebugLevel
	}
	if a.logJSON {
		a.log = zerolog.New(a.stderr).Level(level).With().Timestamp().Logger()
		return
	}
	a.log = zerolog.New(io.Discard).Level(level).Hook(zerolog.HookFunc(func(_ *zerolog.Event, level zerolog.Level, message string) {
		if level == zerolog.ErrorLevel {
			message = "backtest: " + message
		}
		fmt.Fprintln(a.stderr, reports.Printable(message))
	}))
}

// timed returns a function that logs the time since now.
func (a *app) timed(step string) func() {
	began := time.Now()
	return func() { a.log.Debug().Msgf("%s took %v", step, time.Since(began).Round(time.Microsecond)) }
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (a *app) style() reports.Style {
	return reports.Style{Color: isTerminal(a.stdout) && os.Getenv("NO_COLOR") == ""}
}
