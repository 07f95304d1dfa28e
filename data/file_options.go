package data

import (
	"errors"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// optionStart matches the start of an option. Any other colon is part of the path or of a value.
var optionStart = regexp.MustCompile(`: *([A-Za-z][\w-]*) *=`)

// SplitPath takes "rates.csv:column=3 Mo:unit=percent" apart, into the path and the options from their first colon
// on. A path that exists is taken whole.
func SplitPath(typed string) (path, options string) {
	starts := optionStart.FindAllStringIndex(typed, -1)
	if starts == nil || exists(typed) {
		return typed, ""
	}
	cut := starts[0][0]
	for _, start := range starts[1:] {
		if exists(typed[:start[0]]) {
			cut = start[0]
		}
	}
	return typed[:cut], typed[cut:]
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// The options that may follow a path: those for any file, and those for a file of prices or returns.
var (
	textKeys  = []string{"sheet", "encoding", "decimal", "date-format", "missing", "where"}
	tableKeys = slices.Concat(textKeys,
		[]string{"kind", "column", "date-column", "asset-column", "assets", "exclude", "dividends", "delisting-return", "traded"},
		[]string{"index-columns"})
)

// setAll sets the options that follow a path, each of which must be among some keys.
func (o *Options) setAll(path, options string, keys []string) error {
	starts := optionStart.FindAllStringSubmatchIndex(options, -1)
	for i, start := range starts {
		end := len(options)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		key := strings.ToLower(strings.ReplaceAll(options[start[2]:start[3]], "_", "-"))
		if !slices.Contains(keys, key) {
			return option.Invalid("path", "%s: there is no option %s for this file; it takes %s",
				source.Show(path), text.Quote(key), strings.Join(keys, ", "))
		}
		if err := o.set(key, unquoted(strings.TrimSpace(options[start[1]:end]))); err != nil {
			return option.Invalid("path", "%s: the option %s: %w", source.Show(path), key, err)
		}
	}
	return nil
}

// unquoted removes quotation marks around a value. The advice in errors quotes values for a shell, and the user may
// have pasted it where no shell removes them.
func unquoted(value string) string {
	if len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"' {
		return value[1 : len(value)-1]
	}
	return value
}

func (o *Options) set(key, value string) (err error) {
	if value == "" {
		return errors.New("it has no value")
	}
	switch key {
	case "kind":
		o.Kind, err = ParseKind(value)
	case "column":
		o.Column = value
	case "date-column":
		o.DateColumn = value
	case "asset-column":
		o.AssetColumn = value
	case "where":
		o.Where = append(slices.Clip(o.Where), value)
	case "missing":
		o.Missing = append(slices.Clip(o.Missing), value)
	case "sheet":
		o.Sheet = value
	case "encoding":
		o.Encoding = value
	case "date-format":
		o.DateOrder, err = ParseDateOrder(value)
	case "decimal":
		o.Decimal, err = ParseDecimal(value)
	case "assets":
		o.Assets = strings.Split(value, ",")
	case "exclude":
		o.Exclude = append(slices.Clip(o.Exclude), strings.Split(value, ",")...)
	case "dividends":
		o.Dividends, err = ParseDividends(value)
	case "delisting-return":
		o.DelistingReturn = new(float64)
		*o.DelistingReturn, err = ParseDelistingReturn(value)
	case "traded":
		o.Traded = value
	case "unit":
		o.unit, err = oneOf(value, slices.Sorted(maps.Keys(rateUnits))...)
	case "dated":
		o.dated, err = oneOf(value, datedAtClose, datedByPeriodEnd, datedAsHeld)
	case "index-columns":
		o.indexColumns, err = parseCount(value, "columns")
	case "lag":
		o.lag = new(int)
		*o.lag, err = parseCount(value, "closes")
	case "max-age":
		o.maxAge = new(int)
		*o.maxAge, err = parseCount(value, "closes")
	case "absent":
		_, err = oneOf(value, "skip")
		o.skipsAbsent = true
	case "others":
		o.others, err = oneOf(value, "in", "out")
	}
	return err
}

func parseCount(value, things string) (int, error) {
	count, err := strconv.Atoi(value)
	if err != nil || count < 0 || count > math.MaxInt32 {
		return 0, errors.New("it must be a whole number of " + things + ", 0 or more")
	}
	return count, nil
}

func oneOf(value string, choices ...string) (string, error) {
	if !slices.Contains(choices, strings.ToLower(value)) {
		return "", errors.New("it must be " + strings.Join(choices, " or "))
	}
	return strings.ToLower(value), nil
}

// adviseForFile rewrites the advice in an error, so that it suggests options to append to the file's path.
func adviseForFile(err error, typed string, keys []string) error {
	return option.ForFile(err, text.Printable(shellquote.Join(typed)), keys)
}

// forSideFile returns the options that hold for every file, and none of those that describe the data.
func (o *Options) forSideFile() Options {
	return Options{Stdin: o.Stdin, SkipHash: o.SkipHash, Formats: o.Formats, Missing: o.Missing}
}

// readSideFile reads a file with its own options, on top of those in own.
func readSideFile[T any](typed string, keys []string, own Options, read func(path string, o Options) (T, error)) (T, error) {
	path, options := SplitPath(typed)
	if err := own.setAll(path, options, keys); err != nil {
		return *new(T), err
	}
	result, err := read(path, own)
	if err != nil {
		return result, adviseForFile(source.InFile(path, err), typed, keys)
	}
	return result, nil
}

// withoutZero drops 0 from the codes for a missing value, since 0 is a valid rate or volume.
func withoutZero(missing []string) []string {
	return slices.DeleteFunc(slices.Clone(missing), func(code string) bool {
		return slices.Contains(layout.NumbersAmong([]string{code}), 0)
	})
}
