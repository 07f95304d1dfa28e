package data

import (
	"slices"
	"strings"
	"unicode"
)

// A field is what a column's name says about it. Among fields of one role, a lower rank is preferred.
type field struct {
	role fieldRole
	rank int
}

type fieldRole int

const (
	unknownField fieldRole = iota
	dateField
	counterField // numbers the rows
	assetField
	valueField
	delistingField // CRSP's return after delisting, or its flag for one
	factorField    // adjusts a raw price
	otherField     // beside the value, such as the volume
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
	labelRank // could also be a row's number or a remark
)

// The ranks of value fields.
const (
	adjustedRank = iota
	closeRank
	priceRank
	crspPriceRank
	returnRank
	exDividendRank
	logReturnRank
	percentRank // Compustat's total return
	vagueRank
)

// flagRank is that of a delisting field that is no return. The others have the ranks of returns.
const flagRank = 0

// The ranks of factors.
const (
	splitRank = iota
	dividendRank
)

func fieldOf(name string) field {
	switch letters(name) {
	case "date", "datetime", "dates", "dlycaldt", "mthcaldt", "caldt", "datadate", "tradedate", "observationdate",
		"datum", "data", "fecha", "tarih", "dt", "ds", "дата", "日期", "日付", "날짜":
		return field{dateField, dayRank}
	case "timestamp", "ts", "month", "yyyymm", "yyyymmdd", "dtyyyymmdd", "week", "quarter", "opentime", "unix", "unixtimestamp", "epoch":
		return field{dateField, monthRank}
	case "time", "year", "day", "period", "closetime", "jahr", "jaar", "année", "año", "anno":
		return field{dateField, timeRank}
	case "index", "unnamed", "indexlevel", "row", "rownames", "rowid", "no", "nr", "obs", "step", "t", "x", "n":
		return field{role: counterField}
	case "permno", "lpermno":
		return field{assetField, permanentRank}
	case "gvkey":
		return field{assetField, companyRank}
	case "symbol", "symbols", "ticker", "tickers", "tic", "secid", "sid", "tscode", "assetid", "stockid", "securityid", "firmid", "companyid", "uniqueid":
		return field{assetField, symbolRank}
	case "asset", "stock", "security", "instrument", "ric", "isin", "cusip", "sedol", "sym", "pair", "coin", "fund", "variable":
		return field{assetField, nounRank}
	case "code", "name", "company", "firm", "entity", "id":
		return field{assetField, labelRank}
	case "adjclose", "adjustedclose", "closeadj", "closeadjusted", "adjusted", "adjprice", "adjustedprice", "adjclosingprice":
		return field{valueField, adjustedRank}
	case "close", "closelast", "closeprice", "closingprice", "closing", "priceclose", "pxlast", "prccd", "prccm",
		"schluss", "schlusskurs", "zuletzt", "zamkniecie", "clôture", "dernier", "cierre", "último", "ultimo",
		"chiusura", "fechamento", "slotkoers", "收盘", "收盘价", "終値", "종가":
		return field{valueField, closeRank}
	case "price", "prices", "last", "lastprice", "nav", "settle", "priceusd", "kurs", "preis", "prix", "precio", "цена":
		return field{valueField, priceRank}
	case "prc", "dlyprc", "mthprc":
		return field{valueField, crspPriceRank}
	case "ret", "dlyret", "mthret":
		return field{valueField, returnRank}
	case "retx", "dlyretx", "mthretx":
		return field{valueField, exDividendRank}
	case "logreturn", "logreturns", "logret":
		return field{valueField, logReturnRank}
	case "value", "return", "returns":
		return field{valueField, vagueRank}
	case "trtm":
		return field{valueField, percentRank}
	case "cfacpr", "dlycumfacpr", "mthcumfacpr", "ajexdi", "ajexm":
		return field{factorField, splitRank}
	case "trfd", "trfm":
		return field{factorField, dividendRank}
	case "dlret":
		return field{delistingField, returnRank}
	case "dlretx":
		return field{delistingField, exDividendRank}
	case "dlydelflg", "mthdelflg":
		return field{delistingField, flagRank}
	case "open", "high", "low", "volume", "vol", "openprice", "highprice", "lowprice", "adjopen", "adjhigh", "adjlow",
		"adjvolume", "change", "changepercent", "pctchange", "dividend", "dividends", "dividendamount", "divcash", "stocksplits",
		"splitfactor", "splitcoefficient", "splitratio", "capitalgains", "marketcap", "totalvolume", "openint", "openinterest",
		"vwap", "trades", "tradecount", "count", "turnover", "bid", "ask", "spread", "tickvol", "shrout", "pxopen", "pxhigh",
		"pxlow", "pxvolume", "otwarcie", "najwyzszy", "najnizszy", "wolumen", "eröffn", "eröffnung", "erster", "hoch", "tief",
		"volumen", "ouv", "ouverture", "plushaut", "plusbas", "apertura", "abertura", "máximo", "mínimo", "máxima", "mínima",
		"shares", "sharesoutstanding", "откр", "макс", "мин", "объём", "изм",
		"massimo", "minimo", "var", "开盘", "最高", "最低", "成交量", "始値", "高値", "安値", "出来高", "시가", "고가", "저가", "거래량":
		return field{role: otherField}
	}
	return field{}
}

// letters reduces "5. Adj Close* (USD)" to "adjclose". A name that ends in a number, such as
// "price2", is one of a series and so no field, unless pandas made it up for an index.
func letters(name string) string {
	name, _, _ = strings.Cut(name, "(")
	reduced := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	if name != "" && isDigit(name[len(name)-1]) && reduced != "unnamed" {
		return ""
	}
	return reduced
}

// splitName takes apart a name that joins an asset and a field: AAPL.Close, Close_AAPL or ('Close', 'AAPL').
func splitName(name string) (asset, fieldName string, ok bool) {
	if inner, isTuple := strings.CutPrefix(name, "('"); isTuple {
		name = strings.Replace(strings.TrimSuffix(inner, "')"), "', '", "|", 1)
	}
	for i := range len(name) {
		if strings.IndexByte("._ |:-", name[i]) < 0 {
			continue
		}
		before, after := name[:i], name[i+1:]
		for _, parts := range [2][2]string{{before, after}, {after, before}} {
			isField := fieldOf(parts[1]).role >= valueField || parts[0] == "" && fieldOf(parts[1]).role == dateField
			if isField && len(letters(parts[1])) > len(letters(fieldName)) {
				asset, fieldName, ok = strings.Trim(parts[0], " _-"), parts[1], true
			}
		}
	}
	return asset, fieldName, ok
}

// words returns the words of a name in lower case, with a percent sign as one of them.
func words(name string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(strings.ToLower(name), "%", " % "), func(r rune) bool { return !unicode.IsLetter(r) && r != '%' })
}

func hasWord(name string, among ...string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(among, word) })
}

func namesReturns(name string) bool {
	return hasWord(name, "return", "returns", "ret", "retx", "rets", "%", "pct", "percent", "rendite")
}

// namesNoPrice reports a name such as "Gold Volume", but not the portfolio "High Volume".
func namesNoPrice(name string) bool {
	name = letters(name)
	return slices.ContainsFunc([]string{"volume", "openinterest", "sharesoutstanding", "marketcap", "decimals", "unitmult"}, func(end string) bool {
		start, found := strings.CutSuffix(name, end)
		return found && !slices.Contains([]string{"high", "mid", "low", "large", "small"}, start)
	})
}

// isSummary reports the label of a row that sums up a table.
func isSummary(label string) bool {
	switch letters(label) {
	case "total", "totals", "grandtotal", "sum", "summe", "gesamt", "average", "avg", "mean", "median", "min", "max", "count":
		return true
	}
	return false
}
