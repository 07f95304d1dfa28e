package inputs

import (
	"fmt"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/quantity"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// loadLimits adds the limits on the weights of assets and of groups to the rules.
func (in *Inputs) loadLimits(path, groupsPath string) error {
	groups, members, err := in.loadGroups(groupsPath)
	if err != nil {
		return err
	}
	if path == "" {
		if groups != nil {
			in.console.Note("Note: the groups limit nothing without a file of limits, and serve only the signal neutral")
		}
		return nil
	}
	rows, err := data.ReadLimits(path, in.options())
	if err != nil {
		return err
	}
	for _, row := range rows {
		limit, err := parseLimit(row)
		if row.Max != "" && in.Rules.HasLeverage() {
			limit.Min, limit.Max = min(limit.Min, engine.AllWealth), min(limit.Max, engine.AllWealth)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", row.Place, err)
		}
		group := text.IndexFold(groups, row.Name)
		column, isAsset := in.Market.Find(row.Name)
		switch {
		case group >= 0 && isAsset && !slices.Equal(members[group], []string{in.Market.Assets[column]}):
			return fmt.Errorf("%s: %q is both an asset and a group; rename the group", row.Place, row.Name)
		case isAsset:
			limit.Name, limit.Assets = in.Market.Assets[column], []string{in.Market.Assets[column]}
		case group >= 0:
			limit.Name, limit.Assets = groups[group], members[group]
		case in.leftOut(row.Name):
			in.console.Note(fmt.Sprintf("Note: %s: %q is not among the assets in use, so its limits are passed over", row.Place, row.Name))
			continue
		default:
			return option.Errorf("%s: %q is neither an asset of the data nor a group of {Groups}; correct or remove the row",
				row.Place, row.Name)
		}
		if slices.ContainsFunc(in.Rules.Limits, func(other engine.Limit) bool { return other.Name == limit.Name }) {
			return fmt.Errorf("%s: %q has limits already; give each name one row", row.Place, row.Name)
		}
		in.Rules.Limits = append(in.Rules.Limits, limit)
	}
	return nil
}

// loadGroups returns the name and the assets of each group. The file may cover more assets than the data.
func (in *Inputs) loadGroups(path string) (names []string, assets [][]string, err error) {
	if path == "" {
		return nil, nil, nil
	}
	rows, err := data.ReadGroups(path, in.options())
	if err != nil {
		return nil, nil, err
	}
	groupOf := map[int]int{}
	for _, row := range slices.DeleteFunc(rows, func(row data.GroupRow) bool { return row.Group == "" }) {
		group := slices.Index(names, row.Group)
		if group < 0 {
			group = len(names)
			names = append(names, row.Group)
			assets = append(assets, nil)
		}
		column, found := in.Market.Find(row.Asset)
		earlier, repeated := groupOf[column]
		switch {
		case found && repeated && earlier != group:
			return nil, nil, fmt.Errorf("%s: %q is already in the group %q; an asset may be in only one",
				row.Place, row.Asset, names[earlier])
		case found && !repeated:
			groupOf[column] = group
			assets[group] = append(assets[group], in.Market.Assets[column])
		}
	}
	if len(groupOf) == 0 {
		return nil, nil, fmt.Errorf("%s: puts none of the data's assets (%s) in a group; check the names",
			path, text.List(in.Market.Assets))
	}
	var loose []string
	in.Market.Groups = make([]string, len(in.Market.Assets))
	for column, name := range in.Market.Assets {
		if group, grouped := groupOf[column]; grouped {
			in.Market.Groups[column] = names[group]
		} else if !in.Market.IsCash(column) {
			loose = append(loose, name)
		}
	}
	if loose != nil {
		in.console.Note("Note: in no group, and so under no group's limits: " + text.List(loose))
	}
	return names, assets, nil
}

func parseLimit(row data.LimitRow) (limit engine.Limit, err error) {
	limit.Max = 1
	if row.Min != "" {
		limit.Min, err = quantity.ParseShare(row.Min)
		if err != nil {
			return limit, fmt.Errorf("the least weight is %q; %w", row.Min, err)
		}
	}
	if row.Max != "" {
		limit.Max, err = quantity.ParseShare(row.Max)
		if err != nil {
			return limit, fmt.Errorf("the most weight is %q; %w", row.Max, err)
		}
	}
	if limit.Min > limit.Max {
		return limit, fmt.Errorf("the least weight, %s, is above the most, %s", row.Min, row.Max)
	}
	return limit, nil
}
