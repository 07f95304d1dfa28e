package inputs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
)

// isNeverMember reports, of an asset that the market lacks, whether the members left it out.
func (in *Inputs) isNeverMember(name string) bool {
	_, known := cmp.Or(in.unfiltered, in.Market).Find(name)
	return known
}

// loadMembers keeps only the assets that are members at some time, and adds their times of membership to the rules.
func (in *Inputs) loadMembers(path string) error {
	if path == "" {
		return nil
	}
	m := in.Market
	mayLack := func(name string) bool {
		return in.Reading.LeavesOut(name) || in.requested.IsFirstPart && in.Reading.HadNoValues(name)
	}
	members, err := data.ReadMembers(path, m, mayLack, in.options())
	if err != nil {
		return err
	}
	if members.Absent != nil {
		count := text.Count(len(members.Absent), "member")
		in.console.Note(fmt.Sprintf("Note: going on without %s that the data lack: %s", count, text.List(members.Absent)))
	}
	columns := map[int]bool{}
	for _, stay := range members.Stays {
		columns[stay.Asset] = true
		in.Rules.Members = append(in.Rules.Members, engine.Membership{Asset: m.Assets[stay.Asset], From: stay.From, To: stay.To})
	}
	if len(columns) == 0 {
		return fmt.Errorf("%s: none of the data's assets is a member in their time", path)
	}
	var others []string
	for column, name := range m.Assets {
		if !columns[column] {
			others = append(others, name)
		}
	}
	if others != nil {
		in.unfiltered = m
		in.Market = m.Keep(slices.Sorted(maps.Keys(columns)))
		in.console.Note("Note: left out, as they are never members: " + text.List(others))
	}
	return nil
}
