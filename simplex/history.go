package simplex

// A History holds rows of price relatives, from which many problems pick theirs without copying them.
// The zero value is empty.
type History struct {
	rows    []float64
	columns [][]float64 // the same numbers by asset
}

// Extend takes rows of n relatives that begin with those of the last call, and keeps the slice.
func (h *History) Extend(rows []float64, n int) {
	if h.columns == nil {
		h.columns = make([][]float64, n)
	}
	for at, relative := range rows[len(h.rows):] {
		h.columns[at%n] = append(h.columns[at%n], relative)
	}
	h.rows = rows
}

// SolvePicked is Solve for some rows of a history, counted from 0.
func (s *Solver) SolvePicked(h *History, picks []int) Solution { return s.SolveTable(h.pick(picks)) }

// ExtendPicked is SolvePicked for picks that begin with those of the last call, and reuses its work on them.
func (s *Solver) ExtendPicked(h *History, picks []int) Solution { return s.ExtendTable(h.pick(picks)) }

func (h *History) pick(picks []int) Table {
	return Table{assets: len(h.columns), rows: len(picks), history: h, picks: picks}
}
