package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// long recognises a row per date and asset.
func (l *Layout) long() (bool, error) {
	id, isSure, err := l.keyColumn()
	if id == nil {
		return false, err
	}
	l.leaveOutKeys(id)
	others := slices.DeleteFunc(l.free(), func(c *Column) bool { return c == id })
	if l.melt != nil {
		others = slices.DeleteFunc(others, func(c *Column) bool { return c.Index < l.Date.Index })
	}
	numeric := slices.DeleteFunc(slices.Clone(others), func(c *Column) bool { return c.count[NumberCell] == 0 })
	if len(others) == 0 {
		return false, nil
	}
	chosen, err := l.chooseValue(others)
	if err != nil {
		return false, err
	}
	l.GuessedAsset = !isSure && (id.Field.Role != AssetField || id.Field.Rank == LabelRank)
	hasFields := chosen.Value != nil && (l.Options.Column != "" || areFields(numeric))
	switch isCode := l.isCode(id); {
	case isSure || hasFields || id.IsPermanent() || l.repeats(l.Date) && (id.IsText() || id.Field.Role == AssetField):
	case isCode && id.Field.Role == AssetField:
	case isCode:
		return false, option.Errorf("%s holds one whole number, as an asset's code would; give {AssetColumn} %[1]s, or {AssetColumn} none if it is a price", text.Quote(id.Label()))
	case !id.IsText() || l.GuessedAsset && len(numeric) > 1:
		return false, nil
	}
	if l.Date == nil {
		if !isSure && (l.GuessedAsset || !l.varies(id)) {
			if !l.GuessedAsset {
				id.Role, id.leftOut = ConstantRole, isConstant
			}
			return false, nil
		}
		return false, option.Errorf("column %s names the assets, but no column seems to date the rows; give {DateColumn}, or {AssetColumn} none", text.Quote(id.Label()))
	}
	if chosen.Value == nil && len(numeric) == 1 {
		chosen.Value = numeric[0]
	}
	if chosen.Value == nil {
		return false, whichColumn(others)
	}
	if chosen.Asset = l.fileAsset; chosen.Value.Field.Role != ValueField {
		chosen.Asset = cmp.Or(chosen.Value.Name, l.fileAsset)
	}
	id.Role, l.Asset = AssetRole, id
	l.use(Long, chosen)
	l.findOtherKeys()
	return true, nil
}

// IsPermanent reports a vendor's code that an asset keeps for life.
func (c *Column) IsPermanent() bool { return c.Field.Role == AssetField && c.Field.Rank <= companyRank }

// findOtherKeys finds the columns that name an asset besides its key.
func (l *Layout) findOtherKeys() {
	for _, c := range l.free() {
		switch {
		case l.Asset.Field == Field{AssetField, companyRank} && Fold(c.Name) == "iid":
			c.Role = IssueRole
		case l.Label != nil || l.Identifier != nil:
		case l.Asset.IsPermanent() && c.Field == Field{AssetField, symbolRank} && c.count[NumberCell] == 0:
			c.Role, l.Label = LabelRole, c
		case !l.Asset.IsPermanent() && l.Options.AssetColumn == "" && (isIdentifier(c.Name) && !isIdentifier(l.Asset.Name) || isCodeOf(c.Name, l.Asset.Name)):
			c.Role, l.Identifier = LabelRole, c
		}
	}
}

func isIdentifier(name string) bool {
	return slices.Contains([]string{"isin", "cusip", "sedol", "figi", "permaticker", "permid"}, strings.TrimSuffix(Letters(name), "code"))
}

// codeWords end the name of a column of codes.
var codeWords = []string{"cd", "code", "代码", "コード"}

// isCodeOf reports the heading of the codes that go with some names, as SC_CODE does with SC_NAME.
func isCodeOf(codes, names string) bool {
	return slices.ContainsFunc([]string{"name", "名称", "简称", "名"}, func(word string) bool {
		subject, found := strings.CutSuffix(Letters(names), word)
		rest, sameSubject := strings.CutPrefix(Letters(codes), subject)
		return found && sameSubject && slices.Contains(codeWords, rest)
	})
}

// keyColumn returns the column that names the assets, or may do so, or nil.
func (l *Layout) keyColumn() (key *Column, isSure bool, err error) {
	switch given := l.Options.AssetColumn; {
	case l.says(given, noColumn) && l.melt == nil:
		return nil, false, nil
	case given != "":
		var columns []*Column
		for i := range l.Columns {
			if c := &l.Columns[i]; c != l.Date {
				columns = append(columns, c)
			}
		}
		key, err = namedColumn("AssetColumn", columns, given)
		return key, true, err
	case l.melt != nil:
		return &l.Columns[l.melt.key], true, nil
	}
	key = l.likeliestKey()
	return key, key != nil && l.isCode(key) && (key.Index < l.Date.Index || namesCode(key.Name)), nil
}

// isCode reports a column that repeats one whole number, as the code 600901 or 0005 would. Cash stays
// the same too, but at a round price, and an asset that is halted stands among many others.
func (l *Layout) isCode(c *Column) bool {
	if l.Date == nil || c.Field.Role >= ValueField || !l.isConstant(c) || l.Wanted.included[Fold(c.Name)] || HasWord(c.Name, "cash") {
		return false
	}
	if l.Options.Volumes == VolumesGiven && !namesCode(c.Name) { // an estimate of the money traded stays the same too
		return false
	}
	code := strings.TrimSuffix(l.Sample[0].Cell(c.Index).Text, ".0")
	beforeDates := c.Index < l.Date.Index && l.Date.Index < len(l.Columns)-1
	switch digits := strings.TrimRight(code, "0"); {
	case beforeDates || namesCode(c.Name):
		return true
	case len(l.Columns) == 3:
		return len(digits) > 2 || len(code) > 3 && digits != "1"
	default:
		return len(code) > 3 && (len(digits) > len(code)-2 || len(code) > 5 && digits != "1") && (c.Index == l.Date.Index+1 || len(l.Columns) < 6)
	}
}

// isConstant reports a column with the same digits in every row. pandas may have added ".0".
func (s *Shape) isConstant(c *Column) bool {
	code := strings.TrimSuffix(s.Sample[0].Cell(c.Index).Text, ".0")
	return len(s.Sample) > 1 && strings.Trim(code, "0") != "" && strings.Trim(code, "0123456789") == "" && !s.varies(c)
}

// namesCode reports a name such as Stkcd or fund_id, but no ticker such as MCD.
func namesCode(name string) bool {
	_, word := cutEnding(terms(name), []string{"cd", "id"})
	return word != "" && len(name) > 2 || len(name) > 3 && slices.ContainsFunc(codeWords, func(end string) bool {
		return strings.HasSuffix(name, end) || len(end) > 2 && strings.HasSuffix(strings.ToLower(name), end)
	})
}

// likeliestKey returns the likeliest column of asset names, or nil.
func (l *Layout) likeliestKey() (best *Column) {
	bestRank := math.MaxInt
	for _, c := range l.free() {
		rank := math.MaxInt
		named, words := c.Field.Role == AssetField, c.IsText() && c.count[WordCell] > 0
		switch {
		case l.Wanted.Excludes(c.Name):
		case named && (c.count[WordCell] > 0 || c.Field.Rank == permanentRank || c.Field.Rank != nounRank && l.isWhole(c.Index)):
			rank = c.Field.Rank
		case words && (c.Field.Role == UnknownField || c.Field.Role == CounterField) && l.varies(c):
			rank = LabelRank + 1
		case l.isCode(c):
			rank = LabelRank + 2
		case words && (c.Field.Role == UnknownField || c.Field.Role == CounterField):
			rank = LabelRank + 3
		case words && c.Field.Role == CurrencyField: // as in a table of exchange rates
			rank = LabelRank + 4
		case named && c.Field.Rank == symbolRank && c.count[MissingCell] == len(l.Sample): // NA is a ticker too
			rank = LabelRank + 5
		}
		if rank < bestRank {
			best, bestRank = c, rank
		}
	}
	return best
}

func (s *Shape) texts(c *Column) []string {
	var texts []string
	for _, row := range s.Sample {
		texts = append(texts, row.Cell(c.Index).Text)
	}
	return texts
}

func (s *Shape) varies(c *Column) bool { return len(slices.Compact(s.texts(c))) > 1 }

func (p *Plan) repeats(c *Column) bool {
	if c == nil || slices.ContainsFunc(p.Columns, func(c Column) bool { return c.Role == ClockRole || c.Role == MonthRole }) {
		return false
	}
	return lists.FirstRepeat(p.texts(c)) > 0
}

// DropKey makes a long table one of a single asset.
func (l *Layout) DropKey(path string) {
	l.Asset.Role, l.Asset.leftOut = SkipRole, namesOneAsset
	l.Name, l.Asset = Single, nil
	l.report(path)
}
