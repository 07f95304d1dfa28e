// Package flags binds typed fields to pflag's flags, and sets those from a TOML file.
package flags

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// A Set is flags that stay in the order given.
type Set struct{ *pflag.FlagSet }

// NewSet returns an empty set.
func NewSet() Set {
	s := pflag.NewFlagSet("", pflag.ContinueOnError)
	s.SortFlags = false
	return Set{s}
}

// A Flag is one of a set.
type Flag struct{ *pflag.Flag }

// Add adds a flag.
func (s Set) Add(name string, value pflag.Value, help string) Flag {
	return s.AddP(name, "", value, help)
}

// AddP adds a flag that has a one-letter form.
func (s Set) AddP(name, letter string, value pflag.Value, help string) Flag {
	return Flag{s.VarPF(value, name, letter, help)}
}

// ChoicesKey is the annotation that holds the words to complete a flag's value with.
const ChoicesKey = "choices"

// Choices sets the words that complete the flag's value.
func (f Flag) Choices(words ...string) { f.Annotations = map[string][]string{ChoicesKey: words} }

// A Field is a flag's value, which is checked as it is set.
type Field[T any] struct {
	value  *T
	parse  func(string) (T, error)
	format func(T) string
	isPath func(string) bool
	// isNamed lets a path follow a name, as in NAME=FILE.
	isNamed bool
	isList  bool
}

// Value binds a field that has its own spelling.
func Value[T any](value *T, parse func(string) (T, error), format func(T) string) *Field[T] {
	return &Field[T]{value: value, parse: parse, format: format}
}

// Text binds a field that prints as it is typed.
func Text[T any](value *T, parse func(string) (T, error)) *Field[T] {
	return Value(value, parse, func(v T) string { return fmt.Sprint(v) })
}

// Optional is [Text] for a field whose zero value means that it was not given.
func Optional[T comparable](value *T, parse func(string) (T, error)) *Field[T] {
	return Value(value, parse, func(v T) string {
		if v == *new(T) {
			return ""
		}
		return fmt.Sprint(v)
	})
}

// Pointer is [Optional] for a field that may be given as zero.
func Pointer[T any](value **T, parse func(string) (T, error)) *Field[*T] {
	return Value(value, func(typed string) (*T, error) {
		v, err := parse(typed)
		return &v, err
	}, func(v *T) string {
		if v == nil {
			return ""
		}
		return fmt.Sprint(*v)
	})
}

// Count binds a whole number.
func Count(value *int, least int) *Field[int] { return Text(value, AtLeast(least)) }

// AtLeast returns a parser of whole numbers.
func AtLeast(least int) func(string) (int, error) {
	return func(typed string) (int, error) {
		n, err := strconv.Atoi(typed)
		if err != nil || n < least || n > math.MaxInt32 {
			return 0, fmt.Errorf("it must be a whole number from %d to %d", least, math.MaxInt32)
		}
		return n, nil
	}
}

// ParseSeed reads a seed, in decimal.
func ParseSeed(typed string) (uint64, error) {
	seed, err := strconv.ParseUint(typed, 10, 64)
	if err != nil {
		return 0, errors.New("it must be a whole number, 0 or more")
	}
	return seed, nil
}

// Path binds the path of a file or folder.
func Path(value *string) *Field[string] {
	return Text(value, parsePath).PathIf(func(string) bool { return true })
}

// OneFile is [Path] for a file that is read. It refuses a second, which would otherwise replace the first unseen.
func OneFile(value *string) *Field[string] {
	field, given := Path(value), ""
	field.parse = func(typed string) (string, error) {
		if given != "" && typed != given {
			return "", fmt.Errorf("it takes one file, and already has %q; join the two", given)
		}
		given = typed
		return parsePath(typed)
	}
	return field
}

func parsePath(typed string) (string, error) {
	if typed == "" {
		return "", errors.New("it must name a file or folder")
	}
	return typed, nil
}

// PathIf marks the values that are paths.
func (f *Field[T]) PathIf(isPath func(string) bool) *Field[T] {
	f.isPath = isPath
	return f
}

// Listed marks a value that is several, separated by commas.
func (f *Field[T]) Listed() *Field[T] {
	f.isList = true
	return f
}

func (f *Field[T]) holdsPath(typed string) bool {
	return f.isPath != nil && typed != "-" && !strings.HasPrefix(typed, "-:") && f.isPath(typed)
}

func (f *Field[T]) pathIn(typed, from string) string {
	if f.isNamed {
		_, typed = cutNameFrom(typed, from)
	}
	if typed == "" || !f.holdsPath(typed) {
		return ""
	}
	return typed
}

func (f *Field[T]) read(typed string) (T, error) {
	if !f.holdsPath(typed) {
		typed = strings.TrimSpace(typed)
	}
	return f.parse(typed)
}

// Set implements [pflag.Value].
func (f *Field[T]) Set(typed string) error {
	value, err := f.read(typed)
	if err == nil {
		*f.value = value
	}
	return err
}

func (f *Field[T]) String() string { return f.format(*f.value) }

// Type implements [pflag.Value].
func (f *Field[T]) Type() string {
	if f.isList {
		return "list"
	}
	return "string"
}

// A repeated is a flag that may be given again. The first time replaces the default.
type repeated[T ~string] struct {
	*Field[T]
	values    *[]T
	wasChosen bool
}

// Paths binds paths.
func Paths(values *[]string) pflag.Value { return &repeated[string]{Field: Path(nil), values: values} }

// NamedPaths binds paths, each of which may be typed as NAME=FILE.
func NamedPaths(values *[]string) pflag.Value {
	field := Path(nil)
	field.isNamed = true
	return &repeated[string]{Field: field, values: values}
}

// CutName takes NAME=FILE apart. The name is empty if the text is a path alone, such as that of a folder year=2020.
func CutName(typed string) (name, path string) { return cutNameFrom(typed, "") }

// cutNameFrom is CutName for a path that starts from some folder.
func cutNameFrom(typed, from string) (name, path string) {
	name, path, found := strings.Cut(typed, "=")
	whole, _, _ := strings.Cut(typed, ":")
	if _, err := os.Stat(filepath.Join(from, whole)); !found || err == nil || strings.ContainsAny(name, `:/\`) {
		return "", typed
	}
	return name, path
}

// Repeated binds texts, each of which is checked.
func Repeated(values *[]string, parse func(string) (string, error)) pflag.Value {
	return &repeated[string]{Field: Text(nil, parse), values: values}
}

// List binds words that may also be separated by commas.
func List[T ~string](values *[]T, parse func(string) (T, error)) pflag.Value {
	return &repeated[T]{Field: Text(nil, parse).Listed(), values: values}
}

func (r *repeated[T]) Set(typed string) error {
	if !r.wasChosen {
		*r.values = []T{}
		r.wasChosen = true
	}
	items := []string{typed}
	if r.isList {
		items = strings.FieldsFunc(typed, func(c rune) bool { return c == ',' })
	}
	for _, item := range items {
		value, err := r.read(item)
		if err != nil {
			return err
		}
		*r.values = append(*r.values, value)
	}
	return nil
}

func (r *repeated[T]) String() string { return strings.Join(r.GetSlice(), ",") }

func (r *repeated[T]) GetSlice() (texts []string) {
	for _, value := range *r.values {
		texts = append(texts, string(value))
	}
	return texts
}

type list interface{ GetSlice() []string }

// Values returns a flag's value, or values if it may be repeated.
func Values(f *pflag.Flag) []string {
	if l, ok := f.Value.(list); ok {
		return l.GetSlice()
	}
	return []string{f.Value.String()}
}

// PathIn returns the end of a flag's value that is the path of a file or folder, with any options, or else "".
func PathIn(f *pflag.Flag, value string) string { return pathFrom(f, value, "") }

// pathFrom is PathIn for a path that starts from some folder.
func pathFrom(f *pflag.Flag, value, from string) string {
	field, ok := f.Value.(interface{ pathIn(string, string) string })
	if !ok {
		return ""
	}
	return field.pathIn(value, from)
}

// Arguments returns what to type for a flag's value.
func Arguments(f *pflag.Flag) (arguments []string) {
	name := "--" + f.Name
	text, values := f.Value.String(), Values(f)
	switch {
	case f.Value.Type() == "bool":
		return []string{name}
	case f.Value.Type() == "stringSlice": // its text is the list as CSV, in brackets
		return []string{name, text[1 : len(text)-1]}
	case len(values) == 0 || f.Value.Type() == "list":
		return []string{name, text}
	}
	for _, value := range values {
		arguments = append(arguments, name, value)
	}
	return arguments
}
