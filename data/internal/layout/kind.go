package layout

// A Kind says what the numbers of a table are.
type Kind int

// The kinds, in the order of data.Kind.
const (
	Auto Kind = iota
	Prices
	Relatives
	Returns
	Percent
	LogReturns
)
