package layout

import (
	"slices"
	"strings"
	"unicode"

	"example.com/backtest/data/internal/cells"
)

// A Field is what a column's name says about it. Among fields of one role, a lower rank is preferred.
type Field struct {
	Role FieldRole
	Rank int
}

// FieldRole says what sort of thing a field holds.
type FieldRole int

// The roles of fields.
const (
	UnknownField FieldRole = iota
	DateField
	CounterField // numbers the rows
	AssetField
	ValueField
	DelistingField // CRSP's return after delisting, or its flag for one
	FactorField    // adjusts a raw price
	CurrencyField
	VolumeField // in shares
	OtherField  // beside the value, such as the open
)

// The ranks of date fields.
const (
	dayRank = iota
	monthRank
	timeRank
)

// The ranks of asset fields.
const (
	permanentRank = iota
	companyRank   // permanent too, but shared by share classes
	symbolRank
	nounRank  // could also name an asset, if it held numbers
	LabelRank // could also be a row's number or a remark
)

// The ranks of value fields.
const (
	AdjustedRank = iota
	closeRank
	priceRank
	CrspPriceRank
	returnRank
	exDividendRank
	logReturnRank
	percentRank // Compustat's total return
	vagueRank
)

// FlagRank is that of a delisting field that is no return. The others have the ranks of returns.
const FlagRank = 0

// The ranks of factors.
const (
	splitRank = iota
	dividendRank
	unitRank
)

// FieldOf looks a column's name up in the vocabulary of vendors.
func FieldOf(name string) Field {
	letters := Letters(name)
	for _, mark := range adjustedMarks {
		if before, after, found := strings.Cut(letters, mark); found && mark+after != "adjustment" { // that is a factor
			switch f := fieldNamed(before + after); {
			case f.Role == ValueField && f.Rank <= CrspPriceRank, letters == "adjusted":
				return Field{ValueField, AdjustedRank}
			case f.Role >= VolumeField:
				return Field{Role: OtherField}
			}
		}
	}
	return fieldNamed(letters)
}

// adjustedMarks say, anywhere in a field's name, that it is adjusted for splits and dividends.
var adjustedMarks = []string{"adjusted", "adjustment", "adj", "ajustado", "ajusté", "ajus", "bereinigter", "調整後", "前复权", "后复权", "复权", "qfq", "hfq"}

func saysAdjusted(name string) bool {
	has := func(mark string) bool { return strings.Contains(Letters(name), mark) }
	return slices.ContainsFunc(adjustedMarks, has) && !slices.ContainsFunc([]string{"unadj", "nonadj", "notadj", "不复权"}, has)
}

func fieldNamed(letters string) Field {
	switch letters {
	case "date", "datetime", "dates", "dlycaldt", "mthcaldt", "caldt", "datadate", "tradedate", "observationdate",
		"datum", "data", "fecha", "tarih", "dt", "ds", "дата", "日期", "日付", "날짜":
		return Field{DateField, dayRank}
	case "timestamp", "ts", "month", "yyyymm", "yyyymmdd", "dtyyyymmdd", "week", "quarter", "opentime", "unix", "unixtimestamp", "epoch":
		return Field{DateField, monthRank}
	case "time", "year", "day", "period", "closetime", "zeit", "heure", "время", "时间", "jahr", "jaar", "année", "año", "anno":
		return Field{DateField, timeRank}
	case "index", "unnamed", "indexlevel", "row", "rownames", "rowid", "no", "nr", "obs", "step", "t", "x", "n":
		return Field{Role: CounterField}
	case "permno", "lpermno":
		return Field{AssetField, permanentRank}
	case "gvkey":
		return Field{AssetField, companyRank}
	case "symbol", "symbols", "ticker", "tickers", "tic", "secid", "sid", "tscode", "assetid", "stockid", "securityid", "firmid", "companyid", "uniqueid":
		return Field{AssetField, symbolRank}
	case "asset", "stock", "security", "instrument", "ric", "isin", "cusip", "sedol", "sym", "pair", "coin", "fund", "variable":
		return Field{AssetField, nounRank}
	case "code", "name", "company", "firm", "entity", "id":
		return Field{AssetField, LabelRank}
	case "close", "closelast", "closeprice", "closingprice", "closing", "priceclose", "pxlast", "prccd", "prccm",
		"schluss", "schlusskurs", "zuletzt", "zamkniecie", "clôture", "dernier", "cierre", "último", "ultimo",
		"chiusura", "fechamento", "slotkoers", "收盘", "收盘价", "終値", "종가":
		return Field{ValueField, closeRank}
	case "price", "prices", "last", "lastprice", "nav", "settle", "priceusd", "kurs", "preis", "prix", "precio", "цена":
		return Field{ValueField, priceRank}
	case "prc", "dlyprc", "mthprc":
		return Field{ValueField, CrspPriceRank}
	case "ret", "dlyret", "mthret":
		return Field{ValueField, returnRank}
	case "retx", "dlyretx", "mthretx":
		return Field{ValueField, exDividendRank}
	case "logreturn", "logreturns", "logret":
		return Field{ValueField, logReturnRank}
	case "value", "return", "returns":
		return Field{ValueField, vagueRank}
	case "trtm":
		return Field{ValueField, percentRank}
	case "cfacpr", "dlycumfacpr", "mthcumfacpr", "ajexdi", "ajexm":
		return Field{FactorField, splitRank}
	case "trfd", "trfm":
		return Field{FactorField, dividendRank}
	case "qunit":
		return Field{FactorField, unitRank}
	case "currency", "currencycode", "ccy", "crncy", "währung", "devise", "curcd", "curcdd", "curcdm":
		return Field{Role: CurrencyField}
	case "volume", "vol", "dlyvol", "mthvol", "cshtrd", "cshtrm", "pxvolume", "wolumen", "volumen", "объём", "成交量", "出来高", "거래량":
		return Field{Role: VolumeField}
	case "dlret":
		return Field{DelistingField, returnRank}
	case "dlretx":
		return Field{DelistingField, exDividendRank}
	case "dlydelflg", "mthdelflg":
		return Field{DelistingField, FlagRank}
	case "open", "high", "low", "openprice", "highprice", "lowprice",
		"change", "changepercent", "pctchange", "dividend", "dividends", "dividendamount", "divcash", "stocksplits",
		"splitfactor", "splitcoefficient", "splitratio", "capitalgains", "marketcap", "totalvolume", "openint", "openinterest",
		"vwap", "trades", "tradecount", "count", "turnover", "bid", "ask", "spread", "tickvol", "shrout", "pxopen", "pxhigh",
		"pxlow", "curmktcap", "otwarcie", "najwyzszy", "najnizszy", "eröffn", "eröffnung", "erster", "hoch", "tief",
		"ouv", "ouverture", "plushaut", "plusbas", "apertura", "abertura", "máximo", "mínimo", "máxima", "mínima",
		"shares", "sharesoutstanding", "откр", "макс", "мин", "изм",
		"massimo", "minimo", "var", "开盘", "最高", "最低", "开盘价", "最高价", "最低价", "始値", "高値", "安値", "시가", "고가", "저가":
		return Field{Role: OtherField}
	}
	return Field{}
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

// words returns the words of a name in lower case, with a percent sign as one of them.
func words(name string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(strings.ToLower(name), "%", " % "), func(r rune) bool { return !unicode.IsLetter(r) && r != '%' })
}

// HasWord reports a name with any of the words, which are in lower case.
func HasWord(name string, among ...string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(among, word) })
}

func namesReturns(name string) bool {
	return HasWord(name, "return", "returns", "ret", "retx", "rets", "%", "pct", "percent", "rendite")
}

// IsSummary reports the label of a row that sums up a table.
func IsSummary(label string) bool {
	switch Letters(label) {
	case "total", "totals", "grandtotal", "sum", "summe", "gesamt", "average", "avg", "mean", "median", "min", "max", "count":
		return true
	}
	return false
}
