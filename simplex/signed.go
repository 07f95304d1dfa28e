package simplex

// Signed is the portfolios with long and short positions. The long weights add up to at most Long, and the short
// ones, in size, to at most Short. All the weights add up to Long - Short, unless AnyNet is set.
//
// Its methods use scratch space, so each goroutine needs a copy.
type Signed struct {
	Long, Short float64
	// AnyNet lets each side be anywhere from 0 to its most.
	AnyNet bool
	// Limits may be nil. A maximum, of an asset or of a group, holds for each side by itself, and one of 1 is no
	// limit. A minimum is for the long side, and an asset that has one, its own or its group's, is not shorted.
	Limits *Limits

	scaledSides [2]scaledSide
}
