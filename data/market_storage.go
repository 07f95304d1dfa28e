package data

import (
	"iter"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/pages"
	"example.com/backtest/internal/sparse"
	"example.com/backtest/internal/vec"
)

// A compact stores relatives and prices only around each asset's life. It is used for a large market in which few of
// the assets are listed at a time. Only this file and the builder know of it.
type compact struct {
	relatives, prices *sparse.Matrix
	lastPrices        []float64
}

// Periods returns T.
func (m *Market) Periods() int {
	if m.compact != nil {
		return len(m.compact.relatives.Rows)
	}
	return len(m.Relatives) / len(m.Assets)
}

// Row returns the relatives of a period, counted from 1. For a compact market the result is a copy.
func (m *Market) Row(period int) []float64 { return m.row(nil, period) }

func (m *Market) row(spare []float64, period int) []float64 {
	if m.compact != nil {
		return m.compact.relatives.Expand(spare, period-1)
	}
	n := len(m.Assets)
	return m.Relatives[(period-1)*n : period*n : period*n]
}

// Rows yields the relatives of each period in turn. A row is valid only until the next is yielded.
func (m *Market) Rows() iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		var row []float64
		for period := range m.Periods() {
			row = m.row(row, period+1)
			if !yield(row) {
				return
			}
		}
	}
}

// Relative returns one asset's relative in a period.
func (m *Market) Relative(period, asset int) float64 {
	if m.compact != nil {
		return m.compact.relatives.At(period-1, asset)
	}
	return m.Row(period)[asset]
}

// Gather writes some assets' relatives in a period.
func (m *Market) Gather(dst []float64, period int, assets []int32) {
	if m.compact != nil {
		m.compact.relatives.Gather(dst, period-1, assets)
		return
	}
	row := m.Row(period)
	for i, asset := range assets {
		dst[i] = row[asset]
	}
}

// Dense returns the relatives as a gonum matrix of periods by assets, which shares their memory unless
// the market is compact.
func (m *Market) Dense() *mat.Dense {
	values := m.Relatives
	if m.compact != nil {
		values = m.compact.relatives.Dense()
	}
	return mat.NewDense(m.Periods(), len(m.Assets), values)
}

// SetRelatives replaces the relatives of a market that has no prices. All are 1 except those that others yields, each
// with its index in [Market.Relatives]. The market becomes compact if that saves enough memory.
func (m *Market) SetRelatives(periods int, others iter.Seq2[int, float64]) {
	n := len(m.Assets)
	spans := make([]sparse.Span, n)
	for at := range others {
		spans[at%n].Include(at/n, at/n+1)
	}
	if _, worthwhile := sparse.Size(periods, spans); !worthwhile {
		m.Relatives, m.compact = slices.Repeat([]float64{1}, periods*n), nil
		for at, relative := range others {
			m.Relatives[at] = relative
		}
		return
	}
	relatives, values := sparse.New(periods, spans, 1)
	vec.Fill(values, 1)
	for at, relative := range others {
		*relatives.Cell(at/n, at%n) = relative
	}
	m.Relatives, m.compact = nil, &compact{relatives: relatives}
}

// PricedCloses returns how many closes [Market.Price] knows: all of them, or none.
func (m *Market) PricedCloses() int {
	if m.compact != nil && m.compact.prices != nil {
		return len(m.compact.prices.Rows)
	}
	return len(m.Prices) / max(len(m.Assets), 1)
}

// Price returns an asset's last price up to a close, or 0 before its first.
func (m *Market) Price(at, asset int) float64 {
	switch c := m.compact; {
	case c == nil:
		return m.Prices[at*len(m.Assets)+asset]
	case c.prices.Rows[at].Places[asset] == sparse.Late:
		return c.lastPrices[asset]
	default:
		return c.prices.At(at, asset)
	}
}

// QuotedPrice is [Market.Price] as it was quoted, where the input has an unadjusted close beside the adjusted one or
// was adjusted here. Without a quote at the close, it moves the last one as the price has moved since.
func (m *Market) QuotedPrice(at, asset int) float64 {
	if m.quotes != nil {
		quotes := m.quotes[asset]
		for known := min(at, quotes.First+len(quotes.Values)-1); known >= quotes.First; known-- {
			if quotes.At(known) > 0 && m.Price(known, asset) > 0 {
				return quotes.At(known) * (m.Price(at, asset) / m.Price(known, asset))
			}
		}
	}
	return m.Price(at, asset)
}

// addAsset adds a last column of relatives, and of prices if the market has any. Copies of the market are not
// affected.
func (m *Market) addAsset(relatives, prices []float64) {
	switch c := m.compact; {
	case c == nil && m.Prices != nil:
		m.Relatives, m.Prices = addColumn(m.Relatives, relatives), addColumn(m.Prices, prices)
	case c == nil:
		m.Relatives = addColumn(m.Relatives, relatives)
	case c.prices != nil:
		m.compact = &compact{c.relatives.With(relatives), c.prices.With(prices), append(slices.Clip(c.lastPrices), 0)}
	default:
		m.compact = &compact{relatives: c.relatives.With(relatives)}
	}
}

// keepColumns keeps the relatives and prices of some columns. Copies of the market are not affected.
func (m *Market) keepColumns(were int, columns []int) {
	if m.compact == nil {
		m.Relatives = pickColumns(m.Relatives, were, columns)
		if m.Prices != nil {
			m.Prices = pickColumns(m.Prices, were, columns)
		}
		return
	}
	c := *m.compact
	c.relatives, _ = c.relatives.Keep(columns)
	if c.prices != nil {
		c.prices, _ = c.prices.Keep(columns)
		c.lastPrices = lists.Pick(c.lastPrices, columns)
	}
	m.compact = &c
	m.expandIfSmall()
}

// expandIfSmall makes an ordinary market of a compact one that has come down to an ordinary size.
func (m *Market) expandIfSmall() {
	n := len(m.Assets)
	if m.compact == nil || m.Periods()*n >= sparse.LeastCells {
		return
	}
	var prices []float64
	if m.compact.prices != nil {
		prices = pages.Make[float64](m.PricedCloses() * n)
	}
	for at := range prices {
		prices[at] = m.Price(at/n, at%n)
	}
	m.Relatives = m.compact.relatives.Dense()
	m.Prices = prices
	m.compact = nil
}

func pickColumns(values []float64, width int, columns []int) []float64 {
	picked := pages.Make[float64](len(values) / width * len(columns))[:0]
	for row := range slices.Chunk(values, width) {
		for _, column := range columns {
			picked = append(picked, row[column])
		}
	}
	return picked
}

func addColumn(values, column []float64) []float64 {
	width := len(values) / len(column)
	wider := pages.Make[float64](len(values) + len(column))[:0]
	for row, value := range column {
		wider = append(append(wider, values[row*width:][:width]...), value)
	}
	return wider
}
