package flags

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// A Shape says what a flag takes, so that a program can turn values of its own language into arguments.
type Shape struct {
	// Switch marks a flag that is true or false.
	Switch bool `json:"switch"`
	// Repeats marks a flag that takes several values by being given again, and Commas one that takes them as a row of CSV.
	Repeats bool `json:"repeats"`
	Commas  bool `json:"commas"`
	// Path marks a flag whose value may be a file, and Named one whose value may be NAME=VALUE.
	Path  bool `json:"path"`
	Named bool `json:"named"`
}

// ShapeOf returns a flag's shape.
func ShapeOf(f *pflag.Flag) Shape {
	_, repeats := f.Value.(list)
	placeholder, _ := pflag.UnquoteUsage(f)
	return Shape{
		Switch: f.Value.Type() == "bool", Repeats: repeats, Commas: slices.Contains([]string{"list", "stringSlice"}, f.Value.Type()),
		Path: PathIn(f, "file.csv") != "", Named: strings.Contains(placeholder, "=") || PathIn(f, "name=file.csv") == "file.csv",
	}
}
