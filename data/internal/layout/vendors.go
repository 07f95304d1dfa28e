package layout

import (
	"slices"
	"strings"
)

// A Vendor is what is known of the files from one source. The zero value is no vendor.
type Vendor struct {
	// A table is the vendor's if it has all the headings of one signature, or a line above it holds the title.
	signatures []string
	title      string
	// headings are the vendor's own, by field. They mean the same in any table.
	headings map[Field]string

	// Returns is the kind of the returns, which are preferred to prices.
	Returns Kind
	// Missing lists the numbers that stand for no return.
	Missing []float64
	// HasStatusCodes means that letters stand for no value too, and that FirstPriceCode marks a listing.
	HasStatusCodes bool
	// The close may be adjusted without saying so.
	AdjustsForSplits, AdjustsForDividends bool

	// traded lists formulas for the money traded, of which the first that the columns allow is exact.
	traded []string
	// MonthlyLot is the number of shares that a volume counts in monthly rows, if it is not 1.
	MonthlyLot float64
	// NamesMarkets means that a symbol such as BTC-USD is a coin, whose volume is money, and that one such as VOD.L
	// ends in its exchange.
	NamesMarkets bool
	// countsLots means that nothing in the table says how many units a volume counts.
	countsLots bool
}

// FirstPriceCode is CRSP's code C: the row has a price, but there was none before it to give a return.
const FirstPriceCode = -66

var crspCodes = []float64{-44, -55, FirstPriceCode, -77, -88, -99}

// French is Kenneth French's data library, whose titles name its code for a missing value.
var French = &Vendor{title: "-99.99", Returns: Percent, Missing: []float64{-99.99, -999}}

// yahoo is Yahoo Finance, also through yfinance and quantmod.
var yahoo = &Vendor{
	signatures:       []string{"close adjclose volume", "dividends stocksplits"},
	AdjustsForSplits: true, AdjustsForDividends: true, NamesMarkets: true,
}

var vendors = []*Vendor{
	{ // CRSP's CIZ format
		signatures: []string{"dlycaldt", "mthcaldt", "dlyret", "mthret", "dlyprc", "mthprc"},
		headings: map[Field]string{
			DayField: "dlycaldt mthcaldt", SignedPriceField: "dlyprc mthprc",
			ReturnField: "dlyret mthret", PriceReturnField: "dlyretx mthretx",
			DelistingFlagField: "dlydelflg mthdelflg", DelistingCodeField: "delactiontype", SplitFactorField: "dlycumfacpr mthcumfacpr",
			VolumeField: "dlyvol mthvol", MoneyTradedField: "dlyprcvol mthprcvol",
			OtherField: "dlyopen dlyhigh dlylow dlybid dlyask dlycap mthcap",
		},
		Returns: Returns, Missing: crspCodes, HasStatusCodes: true,
	},
	{ // Compustat
		signatures: []string{"trtm", "prccd", "prccm"},
		headings: map[Field]string{
			DayField: "datadate", CompanyCodeField: "gvkey", SymbolField: "tic", CloseField: "prccd prccm", PercentReturnField: "trtm",
			SplitFactorField: "ajexdi ajexm", TotalReturnFactorField: "trfd trfm",
			QuoteUnitField: "qunit", CurrencyField: "curcd curcdd curcdm",
			DividendField: "divd dvpsxm", VolumeField: "cshtrd cshtrm",
		},
		traded: []string{"cshtrd*prccd/qunit", "cshtrm*prccm/qunit"},
	},
	{ // CRSP's legacy format
		signatures: []string{"permno", "lpermno", "ret prc", "dlret", "dlretx"},
		headings: map[Field]string{
			DayField: "caldt", PermanentCodeField: "permno lpermno", SignedPriceField: "prc", PriceReturnField: "retx",
			DelistingReturnField: "dlret", DelistingPriceReturnField: "dlretx", DelistingCodeField: "dlstcd",
			SplitFactorField: "cfacpr", DividendField: "divamt", OtherField: "shrout openprc bidlo askhi",
		},
		Returns: Returns, Missing: crspCodes, HasStatusCodes: true, traded: []string{"vol*prc"}, MonthlyLot: 100,
	},
	{ // Tushare, which counts lots and thousands of yuan
		signatures: []string{"tscode"},
		headings:   map[Field]string{SymbolField: "tscode"},
		traded:     []string{"amount*1000"},
		countsLots: true,
	},
	{ // MetaTrader
		signatures: []string{"tickvol", "tickvolume"}, headings: map[Field]string{OtherField: "tickvol tickvolume"}, countsLots: true,
	},
	{ // CoinGecko
		signatures: []string{"marketcap totalvolume", "marketcaps totalvolumes"}, traded: []string{"total_volume", "total_volumes"},
	},
	{ // Bloomberg
		headings: map[Field]string{
			CloseField: "pxlast", VolumeField: "pxvolume", CurrencyField: "crncy",
			OtherField: "pxopen pxhigh pxlow pxbid pxask pxmid curmktcap",
		},
	},
	{ // Tiingo, which has Yahoo's headings and more
		signatures: []string{"divcash splitfactor"},
	},
	yahoo,
	French,
}

// vendorOf returns the vendor of a table, or else the zero Vendor.
func (p *Plan) vendorOf(columns []*Column) *Vendor {
	has := map[string]bool{}
	for _, c := range columns {
		if c.Field != UnknownField || len(columns) < 100 {
			has[Letters(c.Name)] = true
		}
	}
	fits := func(signature string) bool {
		return !slices.ContainsFunc(strings.Fields(signature), func(heading string) bool { return !has[heading] })
	}
	for _, v := range vendors {
		hasTitle := v.title != "" && slices.ContainsFunc(p.Above, func(r Row) bool { return strings.Contains(r.String(), v.title) })
		if hasTitle || slices.ContainsFunc(v.signatures, fits) {
			return v
		}
	}
	return new(Vendor)
}
