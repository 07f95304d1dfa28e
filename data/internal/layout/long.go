package layout

import (
	"cmp"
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
	others := slices.DeleteFunc(l.free(), func(c *Column) bool { return c == id || l.melt != nil && c.Index < l.Date.Index })
	numeric := slices.DeleteFunc(slices.Clone(others), func(c *Column) bool { return c.count[NumberCell] == 0 })
	if len(others) == 0 {
		return false, nil
	}
	chosen, err := l.chooseValue(others)
	if err != nil {
		return false, err
	}
	l.GuessedAsset = !isSure && (!id.Field.IsAsset() || id.Field == NameField)
	hasFields := chosen.Value != nil && (l.Options.Column != "" || areFields(numeric))
	isKey := isSure || hasFields || id.Field.IsPermanent() || l.repeats(l.Date) && (id.IsText() || id.Field.IsAsset())
	switch {
	case !isKey && (!id.IsText() || l.GuessedAsset && len(numeric) > 1), l.Date == nil && l.GuessedAsset:
		return false, nil
	case l.Date == nil:
		return false, option.Errorf("column %s names the assets, but no column seems to date the rows; "+
			"give {DateColumn} with a column that dates or numbers them, or {AssetColumn} none if they are one asset's",
			text.Quote(id.Label()))
	case chosen.Value == nil && len(numeric) != 1:
		return false, whichColumn(others)
	case chosen.Value == nil:
		chosen.Value = numeric[0]
	}
	chosen.Asset = l.fileAsset
	if !chosen.Value.Field.IsValue() {
		chosen.Asset = cmp.Or(chosen.Value.Name, l.fileAsset)
	}
	id.Role = AssetRole
	l.Asset = id
	l.Name = Long
	l.use(chosen)
	l.findOtherKeys()
	return true, nil
}

// findOtherKeys finds the columns that name an asset besides its key.
func (l *Layout) findOtherKeys() {
	for _, c := range l.free() {
		switch {
		case l.Asset.Field == CompanyCodeField && Fold(c.Name) == "iid":
			c.Role = IssueRole
		case l.Label != nil || l.Identifier != nil:
		case l.Asset.Field.IsPermanent() && c.Field == SymbolField && c.count[NumberCell] == 0:
			c.Role, l.Label = LabelRole, c
		case !l.Asset.Field.IsPermanent() && l.Options.AssetColumn == "" &&
			(isIdentifier(c.Name) && !isIdentifier(l.Asset.Name) || isCodeOf(c.Name, l.Asset.Name)):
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
		columns := slices.DeleteFunc(l.all(), func(c *Column) bool { return c == l.Date })
		key, err = NamedColumn("AssetColumn", columns, given)
		return key, true, err
	case l.melt != nil:
		return &l.Columns[l.melt.key], true, nil
	}
	key = l.likeliestKey()
	return key, key != nil && l.isCode(key), nil
}

// isCode reports whole numbers such as 600901 or 0005 that are headed as codes, or one such that is repeated before the dates.
func (l *Layout) isCode(c *Column) bool {
	if l.Date == nil || c.Field.isMeasure() || l.Wanted.Lists(c.Name) || !l.isWhole(c.Index) {
		return false
	}
	beforeDates := c.Index < l.Date.Index && l.Date.Index < len(l.Columns)-1 && !HasWord(c.Name, "cash")
	return namesCode(c.Name) && c.Field == UnknownField || l.isConstant(c) && (beforeDates || c.Field.IsAsset() && c.Field != NounField)
}

// isConstant reports a column with the same digits in every row. pandas may have added ".0".
func (s *Shape) isConstant(c *Column) bool {
	code := strings.TrimSuffix(s.Sample[0].Cell(c.Index).Text, ".0")
	return len(s.Sample) > 1 && strings.Trim(code, "0") != "" && strings.Trim(code, "0123456789") == "" && !s.varies(c)
}

// namesCode reports a name such as Stkcd or fund_id, but no ticker such as MCD.
func namesCode(name string) bool {
	endsIn := func(end string) bool { return strings.HasSuffix(strings.ToLower(name), end) }
	return !looksLikeTicker(name) && (HasWord(name, "id") && len(words(name)) > 1 || slices.ContainsFunc(codeWords, endsIn))
}

// likeliestKey returns the likeliest column of asset names, or nil.
func (l *Layout) likeliestKey() (best *Column) {
	bestRank := OtherField
	for _, c := range l.free() {
		rank := OtherField
		named, words := c.Field.IsAsset(), c.IsText() && c.count[WordCell] > 0
		switch {
		case l.Wanted.Excludes(c.Name):
		case named && (c.count[WordCell] > 0 || c.Field == PermanentCodeField || c.Field != NounField && l.isWhole(c.Index)):
			rank = c.Field
		case words && (c.Field == UnknownField || c.Field == CounterField) && l.varies(c):
			rank = NameField + 1
		case l.isCode(c):
			rank = NameField + 2
		case words && (c.Field == UnknownField || c.Field == CounterField):
			rank = NameField + 3
		case words && c.Field == CurrencyField: // as in a table of exchange rates
			rank = NameField + 4
		case c.Field == SymbolField && c.count[MissingCell] == len(l.Sample): // NA is a ticker too
			rank = NameField + 5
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
func (l *Layout) DropKey() {
	l.Asset.Role, l.Asset.leftOut = SkipRole, namesOneAsset
	l.Name, l.Asset = Single, nil
	l.report()
}
