package layout

// A Kind says what the numbers of a table are.
type Kind int

// The kinds.
const (
	Auto Kind = iota
	Prices
	Relatives
	Returns
	Percent
	LogReturns
)

// KindNames spells the kinds.
var KindNames = []string{"auto", "prices", "relatives", "returns", "percent", "log-returns"}

func (k Kind) String() string { return KindNames[k] }

// Dividends says what a column of dividends beside a close means.
type Dividends int

// The meanings.
const (
	AutoDividends Dividends = iota
	AddDividends
	IncludedDividends
)

// DividendsNames spells the meanings.
var DividendsNames = []string{"auto", "add", "included"}

func (d Dividends) String() string { return DividendsNames[d] }
