package simplex

import "example.com/backtest/internal/vec"

// A SignedTable holds what each part of a [Split] grows to in each row, so that the row's gain is linear in the parts.
type SignedTable struct {
	// Long has the price relatives.
	Long Table
	// Short has what is owed for a short position of 1: its price relative plus its borrow fee. It is nil without fees.
	Short *Table
	// Lent and Borrowed have the growth of cash, without and with the margin spread, for at least as many rows.
	Lent, Borrowed []float64
}

// byParts returns t as a table with a column for each part.
func (t *SignedTable) byParts() Table {
	return Table{assets: 2*t.Long.assets + 2, rows: t.Long.rows, signed: t}
}

func (t *SignedTable) column(dst []float64, part, from int) {
	switch n := t.Long.assets; {
	case part == 2*n:
		copy(dst, t.Lent[from:])
	case part > 2*n:
		copy(dst, t.Borrowed[from:])
	case part >= n && t.Short != nil:
		t.Short.column(dst, part-n, from)
	default:
		t.Long.column(dst, part%n, from)
	}
}

// combine needs the long and the short half of dst to be equal.
func (t *SignedTable) combine(dst, scratch, factors []float64, from int) {
	n := t.Long.assets
	t.Long.combine(dst[:n], scratch, factors, from)
	if t.Short == nil {
		copy(dst[n:], dst[:n])
	} else {
		t.Short.combine(dst[n:2*n], scratch, factors, from)
	}
	dst[2*n] += vec.Dot(factors, t.Lent[from:])
	dst[2*n+1] += vec.Dot(factors, t.Borrowed[from:])
}
