package layout

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"example.com/backtest/data/internal/cells"
)

// A Field is what a column's heading says that it holds. Among dates, assets and values, an earlier field is preferred.
type Field int

// The fields.
const (
	UnknownField Field = iota
	CounterField       // numbers the rows

	DayField
	MonthField
	TimeField

	PermanentCodeField
	CompanyCodeField // permanent too, but shared by share classes
	SymbolField
	NounField // could also name an asset, if it held numbers
	NameField // could also be a row's number or a remark

	AdjustedCloseField
	CloseField
	PriceField
	UnadjustedCloseField // stands beside a close that is adjusted for splits
	SignedPriceField     // negative if it lies between bid and ask
	ReturnField
	PriceReturnField // without dividends
	LogReturnField
	PercentReturnField
	VagueValueField

	DelistingReturnField
	DelistingPriceReturnField
	DelistingFlagField
	DelistingCodeField
	SplitFactorField       // divides a price
	TotalReturnFactorField // multiplies a price
	QuoteUnitField         // the number of shares that a price is for
	CurrencyField
	DividendField
	VolumeField
	MoneyTradedField
	AmountField // money traded in some unit, or something else
	OtherField  // beside the value, such as the open
)

func (f Field) isDate() bool { return f >= DayField && f <= TimeField }

// IsAsset reports a field that names the assets.
func (f Field) IsAsset() bool { return f >= PermanentCodeField && f <= NameField }

// IsPermanent reports a vendor's code that an asset keeps for life.
func (f Field) IsPermanent() bool { return f == PermanentCodeField || f == CompanyCodeField }

// IsValue reports a price or a return.
func (f Field) IsValue() bool { return f >= AdjustedCloseField && f <= VagueValueField }

// IsPrice reports any price, adjusted or not.
func (f Field) IsPrice() bool { return f >= AdjustedCloseField && f <= SignedPriceField }

func (f Field) isPlainValue() bool { return f.IsValue() && f != VagueValueField }
func (f Field) isRawPrice() bool   { return f.IsPrice() && f != AdjustedCloseField }
func (f Field) isReturn() bool     { return f >= ReturnField && f <= PercentReturnField }

// isMeasure reports a value, or a field that stands beside one.
func (f Field) isMeasure() bool { return f >= AdjustedCloseField }

// headings lists the usual headings of each field, as [Letters] reduces them. The vendors add their own.
var headings = map[Field]string{
	CounterField: "index unnamed indexlevel row rownames rowid no nr obs step t x n",
	DayField:     "date datetime dates tradedate observationdate datum data fecha tarih dt ds дата 日期 日付 날짜",
	MonthField:   "timestamp ts month yyyymm yyyymmdd dtyyyymmdd week quarter opentime unix unixtimestamp epoch",
	TimeField:    "time year day period closetime zeit heure время 时间 jahr jaar année año anno",
	SymbolField:  "symbol symbols ticker tickers secid sid assetid stockid securityid firmid companyid uniqueid",
	NounField:    "asset stock security instrument ric isin cusip sedol sym pair coin fund variable",
	NameField:    "code name company firm entity id",
	CloseField: `close closelast closeprice closingprice closing priceclose clsprc schluss schlusskurs zuletzt zamkniecie zamknięcie
		clôture dernier cierre último ultimo chiusura fechamento slotkoers slot kapanış şimdi закрытие stängningskurs terakhir
		收盘 收盘价 収盤 收盤 收盤價 終値 종가`,
	PriceField:           "price prices last lastprice nav settle priceusd kurs preis prix precio preço prezzo koers fiyat цена",
	UnadjustedCloseField: "closeunadj unadjclose unadjustedclose rawclose",
	ReturnField:          "ret",
	LogReturnField:       "logreturn logreturns logret",
	VagueValueField:      "value return returns",
	CurrencyField:        "currency currencycode ccy währung devise",
	DividendField: "dividend dividends div dvd distribution distributions " +
		"dividendamount divcash exdividend cashdividend dividendpershare dividende",
	VolumeField:      "volume vol wolumen volumen volumi hacim hac объём объем 成交量 出来高 거래량",
	MoneyTradedField: "dollarvolume quotevolume quoteassetvolume volumequote volumeusd volumeusdt volumecurrency volumeto",
	AmountField:      "amount turnover valuetraded tradedvalue tottrdval ttltrfval turnoverlacs umsatz 成交额 成交金额 売買代金 거래대금",
	OtherField: `open high low openprice highprice lowprice change changepercent pctchange stocksplits splitfactor splitcoefficient
		splitratio capitalgains marketcap totalvolume openint openinterest vwap trades tradecount count bid ask spread shares
		sharesoutstanding otwarcie najwyzszy najnizszy eröffn eröffnung erster hoch tief ouv ouverture plushaut plusbas apertura
		abertura máximo mínimo máxima mínima massimo minimo var hoog laag açılış yüksek düşük откр макс мин изм открытие максимум минимум
		开盘 最高 最低 开盘价 最高价 最低价 開盤價 最高價 最低價 始値 高値 安値 시가 고가 저가`,
}

var vocabulary = sync.OnceValue(func() map[string]Field {
	fields := make(map[string]Field, 300)
	add := func(headings map[Field]string) {
		for field, list := range headings {
			for heading := range strings.FieldsSeq(list) {
				fields[heading] = field
			}
		}
	}
	add(headings)
	for _, v := range vendors {
		add(v.headings)
	}
	return fields
})

// adjustedMarks say, anywhere in a heading, that it is adjusted for splits and dividends.
var adjustedMarks = []string{
	"adjusted", "adjustment", "adj", "ajustado", "ajusté", "ajus", "bereinigter", "調整後", "前复权", "后复权", "复权", "qfq", "hfq",
}

// FieldOf looks a heading up.
func FieldOf(name string) Field {
	letters := Letters(name)
	for _, mark := range adjustedMarks {
		before, after, found := strings.Cut(letters, mark)
		if !found || mark+after == "adjustment" { // that is a factor
			continue
		}
		switch f := vocabulary()[before+after]; {
		case f.IsPrice() || letters == "adjusted":
			return AdjustedCloseField
		case f >= DividendField:
			return OtherField
		}
	}
	return vocabulary()[letters]
}

// Letters reduces "5. Adj Close* (USD)" to "adjclose". A name that ends in a number, such as
// "price2", is one of a series and so no field, unless pandas made it up for an index.
func Letters(name string) string {
	name, _, _ = strings.Cut(name, "(")
	reduced := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	if name != "" && cells.IsDigit(name[len(name)-1]) && reduced != "unnamed" {
		return ""
	}
	return reduced
}

// words returns the words of a name in lower case, also where a capital starts one. A percent sign is a word too.
func words(name string) []string {
	spaced, previous := make([]rune, 0, len(name)), ' '
	for _, r := range name {
		if r == '%' || previous == '%' || unicode.IsLower(previous) && unicode.IsUpper(r) {
			spaced = append(spaced, ' ')
		}
		spaced, previous = append(spaced, unicode.ToLower(r)), r
	}
	return strings.FieldsFunc(string(spaced), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '%' })
}

// HasWord reports a name with any of the words, which are in lower case.
func HasWord(name string, among ...string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(among, word) })
}

// IsSummary reports the label of a row that sums up a table.
func IsSummary(label string) bool {
	switch Letters(label) {
	case "total", "totals", "grandtotal", "sum", "summe", "gesamt", "average", "avg", "mean", "median", "min", "max", "count":
		return true
	}
	return false
}

func looksLikeTicker(name string) bool { return len(name) <= 4 && name == strings.ToUpper(name) }
