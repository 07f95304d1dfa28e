package inputs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/backtest/data"
	"example.com/backtest/internal/flags"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// inSpecs replaces the characters that have a meaning in a spec, so that any signal can be named there.
var inSpecs = strings.NewReplacer("(", "_", ")", "_", ",", "_", ":", "_", "=", "_")

// loadSignals adds the signals of files, each typed as FILE or NAME=FILE, to the market.
func (in *Inputs) loadSignals(ctx context.Context, files []string) error {
	for _, typed := range files {
		name, path := flags.CutName(typed)
		file, err := data.ReadSignals(ctx, path, in.Market, in.options())
		if err != nil {
			return err
		}
		if err := in.checkRowDates("Signal", typed, withoutFreshCloses(file.Dates)); err != nil {
			return err
		}
		bare, _ := data.SplitPath(path)
		if name != "" && len(file.Signals) > 1 {
			return option.Invalid("Signal", "%s holds the signals %s, and a name is for one; choose it, as in {Signal} %q",
				bare, text.List(data.SignalNames(file.Signals)), typed+":column="+file.Signals[0].Name)
		} else if name != "" {
			file.Signals[0].Name = name
		}
		for _, signal := range file.Signals {
			signal.Name = strings.TrimLeft(inSpecs.Replace(strings.TrimSpace(signal.Name)), "-")
			if signal.Name == "" || text.IndexFold(data.SignalNames(in.Market.Signals), signal.Name) >= 0 {
				return option.Invalid("Signal", "%s: the signal %s needs a name of its own; give one, as in {Signal} %q",
					bare, text.Quote(signal.Name), "other="+path)
			}
			in.Market.Signals = append(slices.Clip(in.Market.Signals), signal)
		}
		in.Reading.Inputs = append(in.Reading.Inputs, file.Inputs...)
		in.noteSignals(bare, file)
	}
	return nil
}

// withoutFreshCloses drops each row that follows a row of the close before. If that close is scheduled, it has fresh scores.
func withoutFreshCloses(rows []data.WeightsRow) (kept []data.WeightsRow) {
	hasRow := map[int]bool{}
	for _, row := range rows {
		if !hasRow[row.Close-1] {
			kept = append(kept, row)
		}
		hasRow[row.Close] = true
	}
	return kept
}

func (in *Inputs) noteSignals(path string, file *data.SignalFile) {
	added := in.Market.Signals[len(in.Market.Signals)-len(file.Signals):]
	kind := "the signal"
	if len(added) > 1 {
		kind = "the signals"
	} else if added[0].MarketWide {
		kind = "one score for the whole market,"
	}
	in.console.Note(fmt.Sprintf("Read %s as %s %s", text.Printable(path), kind, text.List(data.SignalNames(added))))
	if absent := slices.DeleteFunc(file.Absent, in.leftOut); len(absent) > 0 {
		file.Notes = append(file.Notes, fmt.Sprintf("passed over %s of %s that the data lack: %s",
			text.Count(len(absent), "asset"), text.Printable(path), text.List(absent)))
	}
	for _, note := range file.Notes {
		in.console.Note("Note: " + note)
	}
	in.Reading.Notes = append(in.Reading.Notes, file.Notes...)
}
