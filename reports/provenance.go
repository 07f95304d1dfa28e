package reports

// A Provenance says how a report was made, so that it can be made again.
type Provenance struct {
	// Version is the version of the program.
	Version string
	// Command holds the program and its arguments. It is nil if the results depend on Go code.
	Command []string
	// Flags holds every effective flag.
	Flags []NamedValue
}

// A NamedValue is the value of a flag or parameter.
type NamedValue struct{ Name, Value string }

// StrategyInfo gives the effective parameters of the strategy with a label.
type StrategyInfo struct {
	Label      string
	Parameters []NamedValue
	// UnnamedExperts holds the labels of its experts, if its spec does not show them.
	UnnamedExperts []string
}
