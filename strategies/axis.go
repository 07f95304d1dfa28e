package strategies

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// An Axis is the values over which a parameter is swept.
type Axis struct {
	Name string
	Len  int

	listed           []string
	logarithmic      bool // spaced by ratio
	from, to         float64
	parameter, piece int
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
	return formatNumber(x)
}

func (a Axis) corners() []int {
	if a.listed == nil {
		return []int{0, a.Len - 1}
	}
	all := make([]int, a.Len)
	for i := range all {
		all[i] = i
	}
	return all
}

func parseAxis(p Parameter, text string) (Axis, error) {
	if !strings.Contains(text, "..") {
		return parseList(p, text)
	}
	ends, points, counted := strings.Cut(text, "@")
	first, last, _ := strings.Cut(ends, "..")
	from, err := p.parse(strings.TrimSpace(first))
	if err != nil {
		return Axis{}, err
	}
	to, err := p.parse(strings.TrimSpace(last))
	if err != nil {
		return Axis{}, err
	}
	a := Axis{Name: p.Name, from: from.number, to: to.number}
	switch {
	case p.Choices != nil:
		return a, fmt.Errorf("%s has no ranges; list its values as %s", p.Name, strings.Join(p.Choices, "/"))
	case a.from > a.to:
		return a, fmt.Errorf("the range %s runs backward; put the smaller end first", text)
	case counted:
		return a.divide(p, points)
	case a.from != math.Trunc(a.from) || a.to != math.Trunc(a.to):
		return a, fmt.Errorf("the range %s is not of whole numbers; say how many points, as in %[1]s@10", text)
	}
	a.Len = int(a.to-a.from) + 1
	return a, nil
}

// divide spreads a number of points over the range.
func (a Axis) divide(p Parameter, points string) (Axis, error) {
	points, a.logarithmic = strings.CutSuffix(strings.ToLower(strings.TrimSpace(points)), "log")
	var err error
	switch a.Len, err = strconv.Atoi(points); {
	case err != nil || a.Len < 1:
		return a, fmt.Errorf("%q is not a number of points; write @10 or @10log", points)
	case a.logarithmic && a.from <= 0:
		return a, fmt.Errorf("log spacing needs a range of %s above zero", p.Name)
	case a.from == a.to:
		a.Len = 1
	case p.whole && a.Len <= MaxSettings:
		// Points are rounded to whole numbers, and those that then coincide count once.
		var listed []string
		for i := range a.Len {
			x, _ := strconv.ParseFloat(a.Value(i), 64)
			if text := formatNumber(math.Round(x)); i == 0 || text != listed[len(listed)-1] {
				listed = append(listed, text)
			}
		}
		a.listed, a.Len = listed, len(listed)
	}
	return a, nil
}

func parseList(p Parameter, text string) (Axis, error) {
	a := Axis{Name: p.Name}
	for item := range strings.SplitSeq(text, "/") {
		item = strings.TrimSpace(item)
		if _, err := p.parse(item); err != nil {
			return a, err
		}
		if !slices.Contains(a.listed, item) {
			a.listed = append(a.listed, item)
		}
	}
	a.Len = len(a.listed)
	return a, nil
}
