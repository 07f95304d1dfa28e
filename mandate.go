package backtest

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

func (j *job) hasLimits() bool {
	return j.Limits != "" || max(j.MaxWeight, j.Band, j.MaxTurnover) > 0
}

// loadVolumes reads the file that takes the place of the data's own volumes.
func (j *job) loadVolumes(ctx context.Context) error {
	if j.Volumes == "" || !j.wantsVolumes() {
		return nil
	}
	volumes, reading, err := data.LoadVolumes(ctx, j.Volumes, j.market, j.dataOptions())
	if err != nil {
		return err
	}
	j.market.Volumes, j.reading.Inputs = volumes, append(j.reading.Inputs, reading.Inputs...)
	j.console.Note(reading.Lines()[0])
	j.noteTraded(reading)
	return nil
}

// noteTraded says what impact rests on, so that a wrong unit shows.
func (j *job) noteTraded(reading *data.Reading) {
	if j.Impact > 0 && reading.Traded != "" {
		j.console.Note(reading.Traded)
	}
}

// loadMembers keeps only the assets that are members at some time, and sets when.
func (j *job) loadMembers() error {
	if j.Members == "" {
		return nil
	}
	m := j.market
	members, err := data.ReadMembers(j.Members, m, j.reading.LeavesOut, j.dataOptions())
	if err != nil {
		return err
	}
	if members.Absent != nil {
		j.console.Note(fmt.Sprintf("Note: going on without %s that the data lack: %s", text.Count(len(members.Absent), "member"), text.List(members.Absent)))
	}
	columns := map[int]bool{}
	for _, stay := range members.Stays {
		columns[stay.Asset] = true
		j.rules.Members = append(j.rules.Members, engine.Membership{Asset: m.Assets[stay.Asset], From: stay.From, To: stay.To})
	}
	if len(columns) == 0 {
		return fmt.Errorf("%s: none of the data's assets is a member in their time", j.Members)
	}
	var others []string
	for column, name := range m.Assets {
		if !columns[column] {
			others = append(others, name)
		}
	}
	if others != nil {
		j.unfiltered, j.market = m, m.Keep(slices.Sorted(maps.Keys(columns)))
		j.console.Note("Note: left out, as they are never members: " + text.List(others))
	}
	return nil
}

// loadGroups returns the assets of each group, by its name. The file may cover more assets than the data.
func (j *job) loadGroups() (names []string, assets [][]string, err error) {
	if j.Groups == "" {
		return nil, nil, nil
	}
	rows, err := data.ReadGroups(j.Groups, j.dataOptions())
	if err != nil {
		return nil, nil, err
	}
	groupOf := map[int]int{}
	for _, row := range slices.DeleteFunc(rows, func(row data.GroupRow) bool { return row.Group == "" }) {
		group := slices.Index(names, row.Group)
		if group < 0 {
			group, names, assets = len(names), append(names, row.Group), append(assets, nil)
		}
		column, found := j.market.Find(row.Asset)
		earlier, repeated := groupOf[column]
		switch {
		case found && repeated && earlier != group:
			return nil, nil, fmt.Errorf("%s: %q is already in the group %q; an asset may be in only one", row.Place, row.Asset, names[earlier])
		case found && !repeated:
			groupOf[column], assets[group] = group, append(assets[group], j.market.Assets[column])
		}
	}
	if len(groupOf) == 0 {
		return nil, nil, fmt.Errorf("%s: puts none of the data's assets (%s) in a group; check the names", j.Groups, text.List(j.market.Assets))
	}
	var loose []string
	for column, name := range j.market.Assets {
		if _, grouped := groupOf[column]; !grouped && !j.market.IsCash(column) {
			loose = append(loose, name)
		}
	}
	if loose != nil {
		j.console.Note("Note: in no group, and so under no group's limits: " + text.List(loose))
	}
	return names, assets, nil
}

func (j *job) loadLimits() error {
	groups, members, err := j.loadGroups()
	if err != nil || j.Limits == "" {
		if err == nil && groups != nil {
			j.console.Note("Note: the groups limit nothing without a file of limits")
		}
		return err
	}
	rows, err := data.ReadLimits(j.Limits, j.dataOptions())
	if err != nil {
		return err
	}
	for _, row := range rows {
		limit, err := parseLimit(row)
		if err != nil {
			return fmt.Errorf("%s: %w", row.Place, err)
		}
		group := indexFold(groups, row.Name)
		column, isAsset := j.market.Find(row.Name)
		switch {
		case group >= 0 && isAsset && !slices.Equal(members[group], []string{j.market.Assets[column]}):
			return fmt.Errorf("%s: %q is both an asset and a group; rename the group", row.Place, row.Name)
		case isAsset:
			limit.Name, limit.Assets = j.market.Assets[column], []string{j.market.Assets[column]}
		case group >= 0:
			limit.Name, limit.Assets = groups[group], members[group]
		case j.leftOut(row.Name):
			j.console.Note(fmt.Sprintf("Note: %s: %q is not among the assets in use, so its limits are passed over", row.Place, row.Name))
			continue
		default:
			return option.Errorf("%s: %q is neither an asset of the data nor a group of {Groups}; correct or remove the row", row.Place, row.Name)
		}
		if slices.ContainsFunc(j.rules.Limits, func(other engine.Limit) bool { return other.Name == limit.Name }) {
			return fmt.Errorf("%s: %q has limits already; give each name one row", row.Place, row.Name)
		}
		j.rules.Limits = append(j.rules.Limits, limit)
	}
	return nil
}

func parseLimit(row data.LimitRow) (limit engine.Limit, err error) {
	limit.Max = 1
	if row.Min != "" {
		if limit.Min, err = parseShare(row.Min); err != nil {
			return limit, fmt.Errorf("the least weight is %q; %w", row.Min, err)
		}
	}
	if row.Max != "" {
		if limit.Max, err = parseShare(row.Max); err != nil {
			return limit, fmt.Errorf("the most weight is %q; %w", row.Max, err)
		}
	}
	if limit.Min > limit.Max {
		return limit, fmt.Errorf("the least weight, %s, is above the most, %s", row.Min, row.Max)
	}
	return limit, nil
}
