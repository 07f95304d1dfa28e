package syntax

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// MaxSettings is the most settings that a grid may hold.
const MaxSettings = 10_000_000

// An Axis is the values over which a parameter is swept.
type Axis struct {
	Name string
	Len  int
	// Of names the signal whose parameter it is. It is empty for a strategy's own.
	Of string

	listed      []string
	logarithmic bool // spaced by ratio
	from, to    float64
}

// Value returns a value as it stands in labels.
func (a Axis) Value(i int) string {
	if a.listed != nil {
		return a.listed[i]
	}
	along := float64(i) / float64(max(a.Len-1, 1))
	x := a.from + along*(a.to-a.from)
	if a.logarithmic {
		x = a.from * math.Pow(a.to/a.from, along)
	}
	// Twelve digits drop the rounding noise, so that 0.1..1@10 holds 0.3.
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 11, 64), 64)
	return FormatNumber(x)
}

// Corners returns the indexes of the ends of a range, or of all the values of a list.
func (a Axis) Corners() []int {
	if a.listed == nil {
		return []int{0, a.Len - 1}
	}
	all := make([]int, a.Len)
	for i := range all {
		all[i] = i
	}
	return all
}

// ParseAxis reads a list a/b/c, or a range a..b, a..b@N or a..b@Nlog. parse checks one value, and returns
// it if it is a number. whole rounds the points of a range.
func ParseAxis(name, text string, whole bool, parse func(string) (float64, error)) (Axis, error) {
	a := Axis{Name: name}
	if !strings.Contains(text, "..") {
		return a.list(text, parse)
	}
	ends, points, counted := strings.Cut(text, "@")
	first, last, _ := strings.Cut(ends, "..")
	var badFrom, badTo error
	a.from, badFrom = parse(strings.TrimSpace(first))
	a.to, badTo = parse(strings.TrimSpace(last))
	switch {
	case badFrom != nil || badTo != nil:
		return a, cmp.Or(badFrom, badTo)
	case a.from > a.to:
		return a, fmt.Errorf("the range %s runs backward; put the smaller end first", text)
	case counted:
		return a.divide(points, whole)
	case a.from != math.Trunc(a.from) || a.to != math.Trunc(a.to):
		return a, fmt.Errorf("the range %s is not of whole numbers; say how many points, as in %[1]s@10", text)
	}
	a.Len = int(a.to-a.from) + 1
	return a, nil
}

// divide spreads a number of points over the range.
func (a Axis) divide(points string, whole bool) (Axis, error) {
	points, a.logarithmic = strings.CutSuffix(strings.ToLower(strings.TrimSpace(points)), "log")
	var err error
	a.Len, err = strconv.Atoi(points)
	switch {
	case err != nil || a.Len < 1:
		return a, fmt.Errorf("%q is not a number of points; write @10 or @10log", points)
	case a.logarithmic && a.from <= 0:
		return a, fmt.Errorf("log spacing needs a range of %s above zero", a.Name)
	case a.from == a.to:
		a.Len = 1
	case whole && a.Len <= MaxSettings:
		// Points are rounded to whole numbers, and those that then coincide count once.
		var listed []string
		for i := range a.Len {
			x, _ := strconv.ParseFloat(a.Value(i), 64)
			if text := FormatNumber(math.Round(x)); i == 0 || text != listed[len(listed)-1] {
				listed = append(listed, text)
			}
		}
		a.listed, a.Len = listed, len(listed)
	}
	return a, nil
}

func (a Axis) list(text string, parse func(string) (float64, error)) (Axis, error) {
	for item := range strings.SplitSeq(text, "/") {
		item = strings.TrimSpace(item)
		if _, err := parse(item); err != nil {
			return a, err
		}
		if !slices.Contains(a.listed, item) {
			a.listed = append(a.listed, item)
		}
	}
	a.Len = len(a.listed)
	return a, nil
}

// FormatNumber writes a number as it stands in labels.
func FormatNumber(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) <= 1e9 {
		return strconv.Itoa(int(x))
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
