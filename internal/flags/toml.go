package flags

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/spf13/pflag"

	"example.com/backtest/option"
)

// ApplyTOML sets the flags that a file names and that have not been set yet. Paths start from the file's
// folder. A key that is not among the flags is an error, unless it is known elsewhere.
func ApplyTOML(path string, set *pflag.FlagSet, knownElsewhere func(key string) bool) error {
	contents, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	settings, err := parseConfig(bytes.TrimPrefix(contents, []byte("\ufeff")))
	if err != nil {
		return option.Invalid("File", "%s:%w", path, err)
	}
	for _, s := range settings {
		if err := s.apply(set, filepath.Dir(path), knownElsewhere); err != nil {
			return option.Invalid("File", "%s:%s: %w", path, s.place, err)
		}
	}
	return nil
}

// A configSetting is a key with its values as they would be typed after the flag.
type configSetting struct {
	name, place string
	values      []string
}

func (s configSetting) apply(set *pflag.FlagSet, folder string, knownElsewhere func(string) bool) error {
	f := set.Lookup(s.name)
	switch {
	case slices.Contains([]string{"config", "help", "version"}, s.name):
		return fmt.Errorf("%s cannot be set in a config file", s.name)
	case f == nil && !knownElsewhere(s.name):
		return fmt.Errorf("unknown key %q; the keys are the flags' names, which --help lists", s.name)
	case f == nil || f.Changed:
		return nil
	}
	if _, repeats := f.Value.(list); !repeats && len(s.values) != 1 {
		return fmt.Errorf("%s takes one value, not a list", s.name)
	}
	for _, value := range s.values {
		if typed := pathFrom(f, value, folder); typed != "" && !filepath.IsAbs(typed) {
			path, _, _ := strings.Cut(typed, ":") // any options after the colon must not be cleaned as a path
			value = strings.TrimSuffix(value, typed) + filepath.Join(folder, path) + typed[len(path):]
		}
		if err := set.Set(s.name, value); err != nil {
			return err
		}
	}
	return nil
}

// parseConfig walks the document, rather than decoding it, to keep each key's place and each value's text.
func parseConfig(document []byte) (settings []configSetting, err error) {
	if bad, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal(document, &struct{}{})); ok {
		line, column := bad.Position()
		return nil, fmt.Errorf("%d:%d: %w", line, column, bad)
	}
	var parser unstable.Parser
	for parser.Reset(document); parser.NextExpression(); {
		expression := parser.Expression()
		key := expression.Key()
		key.Next()
		at := parser.Shape(key.Node().Raw).Start
		s := configSetting{name: strings.ReplaceAll(string(key.Node().Data), "_", "-"), place: fmt.Sprintf("%d:%d", at.Line, at.Column)}
		plain := expression.Kind == unstable.KeyValue && key.IsLast()
		if plain {
			s.values, plain = configValues(expression.Value())
		}
		if !plain {
			return nil, fmt.Errorf("%s: %q is a table; write each flag as key = value at the top level", s.place, s.name)
		}
		if slices.ContainsFunc(settings, func(other configSetting) bool { return other.name == s.name }) {
			return nil, fmt.Errorf("%s: %s is set twice", s.place, s.name)
		}
		settings = append(settings, s)
	}
	return settings, parser.Error()
}

// configValues returns the text of a value, or of each element of an array. Plain is false if the value holds a table.
func configValues(node *unstable.Node) (values []string, plain bool) {
	switch node.Kind {
	case unstable.InlineTable:
		return nil, false
	case unstable.Integer, unstable.Float:
		return []string{strings.ReplaceAll(string(node.Data), "_", "")}, true
	case unstable.Array:
		for items := node.Children(); items.Next(); {
			inner, plain := configValues(items.Node())
			if !plain {
				return nil, false
			}
			values = append(values, inner...)
		}
		return values, true
	}
	return []string{string(node.Data)}, true
}
