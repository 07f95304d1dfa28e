// Package sparse stores a matrix whose columns each have values in only a stretch of its rows, as the
// assets of a whole market do.
package sparse

import (
	"slices"

	"example.com/backtest/internal/pages"
	"example.com/backtest/internal/parallel"
	"example.com/backtest/internal/vec"
)

// LeastCells is the size under which a matrix is not worth storing this way. Tests lower it.
var LeastCells = 1 << 25

// A Span is the rows First..End-1. The zero value is empty.
type Span struct{ First, End int }

// Include widens the span to the rows first..end-1.
func (s *Span) Include(first, end int) {
	if s.End > 0 {
		first, end = min(first, s.First), max(end, s.End)
	}
	s.First, s.End = first, end
}

// A Band says which columns some consecutive rows store: those whose spans reach into them.
type Band struct {
	// Columns ascend.
	Columns []int32
	// Places holds each column's position among them, or else Early or Late.
	Places []int32
}

// The places of a column in the bands before and after its span.
const (
	Early = -1
	Late  = -2
)

// SearchNear is [slices.BinarySearch] for a column that is likely to be about where it was in the previous row.
func SearchNear(columns []int32, column int32, was int) (place int, found bool) {
	const reach = 8
	from, to := min(max(was-reach, 0), len(columns)), min(was+reach, len(columns))
	if from > 0 && columns[from-1] >= column || to < len(columns) && columns[to] <= column {
		from, to = 0, len(columns)
	}
	place, found = slices.BinarySearch(columns[from:to], column)
	return from + place, found
}

// A Row is the values of its band's columns.
type Row struct {
	*Band
	Values []float64
}

// A Matrix is rows whose other cells all hold one value. Rows may be dropped from it.
type Matrix struct {
	Rows  []Row
	Blank float64
}

// height is the rows in a band. It gives about 128 bands, so that their Places take little room.
func height(rows int) int { return rows/128 + 1 }

// Size returns how many values a matrix with these spans stores, and whether that saves enough.
func Size(rows int, spans []Span) (cells int, worthwhile bool) {
	h := height(rows)
	for _, s := range spans {
		cells += min((s.End+h-1)/h*h, rows) - s.First/h*h
	}
	return cells, rows*len(spans) >= LeastCells && 3*cells <= 2*rows*len(spans)
}

// New returns a matrix with room for each column's span, and all its stored values, which are 0.
func New(rows int, spans []Span, blank float64) (m *Matrix, cells []float64) {
	bands := make([]*Band, rows)
	h := height(rows)
	parallel.Each((rows+h-1)/h, func(band int) {
		first := band * h
		places := make([]int32, len(spans))
		for column, s := range spans {
			if s.First >= first+h {
				places[column] = Early
			} else if s.End <= first {
				places[column] = Late
			}
		}
		copy(bands[first:], slices.Repeat([]*Band{newBand(places)}, h))
	})
	return allocate(bands, blank)
}

// newBand numbers the places that are neither Early nor Late.
func newBand(places []int32) *Band {
	b := &Band{Places: places}
	for column, place := range places {
		if place >= 0 {
			places[column] = int32(len(b.Columns))
			b.Columns = append(b.Columns, int32(column))
		}
	}
	return b
}

// allocate makes a row for each of the bands.
func allocate(bands []*Band, blank float64) (m *Matrix, cells []float64) {
	size := 0
	for _, b := range bands {
		size += len(b.Columns)
	}
	m = &Matrix{make([]Row, len(bands)), blank}
	cells = pages.Make[float64](size)
	free := cells
	for row, b := range bands {
		n := len(b.Columns)
		m.Rows[row] = Row{b, free[:n:n]}
		free = free[n:]
	}
	return m, cells
}

// Spans returns the rows in which each column is stored.
func (m *Matrix) Spans() []Span {
	spans := make([]Span, len(m.Rows[0].Places))
	for first, end := 0, 0; first < len(m.Rows); first = end {
		for end < len(m.Rows) && m.Rows[end].Band == m.Rows[first].Band {
			end++
		}
		for _, column := range m.Rows[first].Columns {
			spans[column].Include(first, end)
		}
	}
	return spans
}

// At returns the value of a cell.
func (m *Matrix) At(row, column int) float64 {
	if r := &m.Rows[row]; r.Places[column] >= 0 {
		return r.Values[r.Places[column]]
	}
	return m.Blank
}

// Cell returns a cell within its column's span.
func (m *Matrix) Cell(row, column int) *float64 {
	r := &m.Rows[row]
	return &r.Values[r.Places[column]]
}

// Gather writes a row's values in some columns.
func (m *Matrix) Gather(dst []float64, row int, columns []int32) {
	places, values := m.Rows[row].Places, m.Rows[row].Values
	dst = dst[:len(columns)]
	for i, column := range columns {
		if place := int(places[column]); uint(place) < uint(len(values)) {
			dst[i] = values[place]
		} else {
			dst[i] = m.Blank
		}
	}
}

// Expand returns a whole row, in the storage of dst if it fits.
func (m *Matrix) Expand(dst []float64, row int) []float64 {
	r := m.Rows[row]
	dst = vec.Resize(dst, len(r.Places))
	vec.Fill(dst, m.Blank)
	for i, column := range r.Columns {
		dst[column] = r.Values[i]
	}
	return dst
}

// Dense returns all the cells, row after row.
func (m *Matrix) Dense() []float64 {
	width := len(m.Rows[0].Places)
	cells := pages.Make[float64](len(m.Rows) * width)
	for row := range m.Rows {
		m.Expand(cells[row*width:][:width], row)
	}
	return cells
}

// Keep returns the matrix of some columns, and its stored values.
func (m *Matrix) Keep(columns []int) (kept *Matrix, cells []float64) {
	kept, cells = m.rebanded(func(b *Band) (places []int32) {
		for _, column := range columns {
			places = append(places, b.Places[column])
		}
		return places
	})
	for row, r := range kept.Rows {
		for i, column := range r.Columns {
			r.Values[i] = m.At(row, columns[column])
		}
	}
	return kept, cells
}

// With returns the matrix with a last column added.
func (m *Matrix) With(column []float64) *Matrix {
	wider, _ := m.rebanded(func(b *Band) []int32 { return append(slices.Clip(b.Places), 0) })
	for row, r := range wider.Rows {
		last := copy(r.Values, m.Rows[row].Values)
		r.Values[last] = column[row]
	}
	return wider
}

// rebanded returns a matrix of zeros with the same rows as m. Each of its bands is made by newBand, from the places
// that the function returns for m's band.
func (m *Matrix) rebanded(places func(*Band) []int32) (*Matrix, []float64) {
	bands := make([]*Band, len(m.Rows))
	for row, r := range m.Rows {
		if row > 0 && r.Band == m.Rows[row-1].Band {
			bands[row] = bands[row-1]
		} else {
			bands[row] = newBand(places(r.Band))
		}
	}
	return allocate(bands, m.Blank)
}
