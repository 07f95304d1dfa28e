package strategies

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/strategies/syntax"
)

// A Grid is the settings of a sweep. It works each one out when asked, so its size costs no memory.
type Grid struct {
	grids []*grid
	size  int
}

// ParseGrid is like [Catalogue.Parse], but a value may also be a list 5/10/20, a range of whole numbers
// 3..30, or N points 0.1..1@N, which 0.001..1@Nlog spaces by ratio. A spec stands for every combination
// of its values, the last parameter changing fastest.
func (c *Catalogue) ParseGrid(lists ...string) (*Grid, error) {
	grids, err := c.parseLists(lists)
	if err != nil {
		return nil, err
	}
	var size float64
	for _, g := range grids {
		size += g.size()
	}
	if size > syntax.MaxSettings {
		return nil, fmt.Errorf("the grid has %.0f settings and the limit is %d; use fewer values", size, syntax.MaxSettings)
	}
	for _, g := range grids {
		if err := g.checkCorners(); err != nil {
			return nil, err
		}
	}
	return &Grid{grids, int(size)}, nil
}

// DropLast leaves out the last few specs, each of which is one setting. They remain the experts of the others.
func (g *Grid) DropLast(count int) {
	g.grids = g.grids[:len(g.grids)-count]
	g.size -= count
}

// Len returns the number of settings.
func (g *Grid) Len() int { return g.size }

// At returns a setting, whose label holds single values.
func (g *Grid) At(index int) (Spec, error) {
	rest := index
	for _, part := range g.grids {
		if size := int(part.size()); rest >= size {
			rest -= size
			continue
		}
		return part.at(rest)
	}
	return Spec{}, fmt.Errorf("the grid has no setting %d", index)
}

// Entry returns a setting as the engine takes it.
func (g *Grid) Entry(index int) (engine.Entry, error) {
	spec, err := g.At(index)
	return spec.Entry(), err
}

// Corners yields the settings whose values are at the ends of their ranges, or listed.
func (g *Grid) Corners() iter.Seq[Spec] {
	return func(yield func(Spec) bool) {
		for _, part := range g.grids {
			for _, index := range part.corners() {
				if spec, _ := part.at(index); !yield(spec) { // parsing has checked it
					return
				}
			}
		}
	}
}

// A Block is the run of a grid's settings that come from one spec.
type Block struct {
	// Spec is the spec as typed, and Label the same unless it was given another.
	Spec, Label string
	// First is the index of its first setting.
	First, Len int
	// Axes holds its swept parameters. The last changes fastest.
	Axes []syntax.Axis
}

// Values returns the swept parameters of one of the grid's settings, as key=value.
func (b Block) Values(setting int) []string {
	values, index := make([]string, len(b.Axes)), setting-b.First
	for i, axis := range slices.Backward(b.Axes) {
		values[i] = axis.Name + "=" + axis.Value(index%axis.Len)
		index /= axis.Len
	}
	return values
}

// Only returns the grid of one of the [Grid.Blocks].
func (g *Grid) Only(block int) *Grid {
	return &Grid{g.grids[block : block+1], int(g.grids[block].size())}
}

// Blocks returns the grid's structure.
func (g *Grid) Blocks() []Block {
	blocks := make([]Block, len(g.grids))
	first := 0
	for i, part := range g.grids {
		blocks[i] = Block{part.text, cmp.Or(part.label, part.text), first, int(part.size()), part.namedAxes()}
		first += blocks[i].Len
	}
	return blocks
}

// A grid is one spec, some of whose values may be several.
type grid struct {
	label    string // or empty
	text     string
	pieces   []string // the text between its colons
	settings Settings
	// signals are those in its parentheses. axes holds their axes, and then its own, whose pieces are in pieceOf.
	signals []*grid
	axes    []syntax.Axis
	pieceOf []int
}

// addSignal must come before any of the grid's own parameters is set.
func (g *grid) addSignal(signal *grid) {
	g.signals = append(g.signals, signal)
	for _, axis := range signal.axes {
		if axis.Of == "" {
			axis.Of = signal.settings.definition.Name
		}
		g.axes = append(g.axes, axis)
	}
}

// namedAxes tells apart the axes that share a name, as in past-return.window.
func (g *grid) namedAxes() []syntax.Axis {
	axes, uses := slices.Clone(g.axes), map[string]int{}
	for _, axis := range g.axes {
		uses[axis.Name]++
	}
	for i, axis := range g.axes {
		if uses[axis.Name] > 1 && axis.Of != "" {
			name := axis.Of + "." + axis.Name
			if uses[name]++; uses[name] > 1 {
				name = fmt.Sprint(name, "-", uses[name])
			}
			axes[i].Name = name
		}
	}
	return axes
}

// set reads one key=value piece.
func (g *grid) set(piece int) error {
	d := g.settings.definition
	key, text, found := strings.Cut(g.pieces[piece], "=")
	key, text = strings.TrimSpace(key), strings.TrimSpace(text)
	index := d.parameter(key)
	switch {
	case len(d.Parameters) == 0:
		return fmt.Errorf("%s takes no parameters", d.Name)
	case index < 0:
		names := make([]string, len(d.Parameters))
		for i, p := range d.Parameters {
			names[i] = p.Name
		}
		return fmt.Errorf("unknown parameter %q; %s takes %s", key, d.Name, strings.Join(names, ", "))
	case !found:
		return fmt.Errorf("%s has no value; write %[1]s=VALUE", key)
	case g.settings.values[index].given:
		return fmt.Errorf("%s is given twice", key)
	}
	p := d.Parameters[index]
	if p.checkText == nil && (strings.Contains(text, "/") || strings.Contains(text, "..")) {
		axis, err := p.parseAxis(text)
		if err != nil {
			return err
		}
		g.axes = append(g.axes, axis)
		g.pieceOf = append(g.pieceOf, piece)
		text = axis.Value(0)
	}
	var err error
	g.settings.values[index], err = p.parse(text)
	return err
}

func (g *grid) size() float64 {
	size := 1.0
	for _, axis := range g.axes {
		size *= float64(axis.Len)
	}
	return size
}

func (g *grid) at(index int) (Spec, error) {
	d, settings, pieces := g.settings.definition, g.settings, slices.Clone(g.pieces)
	settings.values = slices.Clone(settings.values)
	label := g.labelAt(index)
	var err error
	for i, axis := range slices.Backward(g.axes[len(g.axes)-len(g.pieceOf):]) {
		text := axis.Value(index % axis.Len)
		p := d.parameter(axis.Name)
		index /= axis.Len
		pieces[g.pieceOf[i]] = axis.Name + "=" + text
		settings.values[p], err = d.Parameters[p].parse(text)
		if err != nil {
			return Spec{}, fmt.Errorf("%q: %w", g.text, err)
		}
	}
	if g.signals != nil {
		var signals []Spec
		signals, pieces[0], err = g.signalsAt(index)
		if err != nil {
			return Spec{}, err
		}
		settings.signals = append(signals, settings.signals...)
	}
	text := strings.Join(pieces, ":")
	spec := Spec{cmp.Or(label, text), text, d, settings}
	if d.Check != nil {
		if err := d.Check(settings); err != nil {
			return Spec{}, fmt.Errorf("%q: %w", spec.Label, err)
		}
	}
	return spec, nil
}

// labelAt returns the grid's label with the swept values that tell its settings apart, or "" if it has no label.
func (g *grid) labelAt(index int) string {
	if g.label == "" {
		return ""
	}
	values := Block{Axes: g.namedAxes()}.Values(index)
	return strings.Join(append([]string{g.label}, values...), ":")
}

// signalsAt returns one combination of the signals' settings, and the spec's text up to its own parameters.
func (g *grid) signalsAt(index int) (signals []Spec, head string, err error) {
	signals = make([]Spec, len(g.signals))
	texts := make([]string, len(g.signals))
	for i, signal := range slices.Backward(g.signals) {
		size := int(signal.size())
		signals[i], err = signal.at(index % size)
		if err != nil {
			return nil, "", err
		}
		texts[i], index = signals[i].Text, index/size
	}
	name, _, _ := strings.Cut(g.pieces[0], "(")
	switch {
	case len(g.axes) == len(g.pieceOf): // no signal is swept
		return signals, g.pieces[0], nil
	case strings.HasPrefix(name, "-"):
		return signals, "-" + texts[0], nil
	}
	return signals, name + "(" + strings.Join(texts, ",") + ")", nil
}

// corners returns the index of every combination of the axes' ends and listed values. If there are too many to
// try quickly, it returns only the first and the last 2048.
func (g *grid) corners() []int {
	indexes := []int{0}
	for _, axis := range g.axes {
		var next []int
		for _, index := range indexes {
			for _, i := range axis.Corners() {
				next = append(next, index*axis.Len+i)
			}
		}
		const half = 2048
		indexes = slices.Delete(next, min(half, len(next)), max(len(next)-half, min(half, len(next))))
	}
	return indexes
}

// checkCorners lets a bad setting stop a sweep before it starts.
func (g *grid) checkCorners() error {
	for _, index := range g.corners() {
		if _, err := g.at(index); err != nil {
			return err
		}
	}
	return nil
}
