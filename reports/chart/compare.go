package chart

// Comparison holds the charts of the same strategies on several data sets.
type Comparison struct {
	// Strategies have no series of their own.
	Strategies []Strategy  `json:"strategies"`
	Fees       []float64   `json:"fees"`
	DataSets   []FeeCurves `json:"dataSets"`
}

// FeeCurves is final wealth against the fee on one data set.
type FeeCurves struct {
	Name string `json:"name"`
	// LogWealth has a value at each fee for each strategy, or none for one that the data set lacks.
	LogWealth [][]float64 `json:"-"`
}
