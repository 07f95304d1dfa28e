package inputs

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/backtest/engine"
	"example.com/backtest/internal/console"
)

const prices = "date,A,B,C\n2024-01-02,10,20,40\n2024-01-03,11,21,50\n2024-01-04,12,22,40\n"

var silent = console.New(nil, false, false, false)

func write(t *testing.T, name, contents string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(contents), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSideFilesBecomeRulesForTheMembersOnly(t *testing.T) {
	in, err := Load(t.Context(), Request{
		Data:    []string{write(t, "prices.csv", prices)},
		Members: write(t, "members.csv", "asset,from,to\nA,2020-01-01,\nB,2020-01-01,\n"),
		Fees:    write(t, "fees.csv", "asset,fee\nA,10bp\nC,20bp\n"),
		Groups:  write(t, "groups.csv", "asset,group\nB,banks\nC,banks\n"),
		Limits:  write(t, "limits.csv", "name,min,max\nbanks,10%,40%\nC,,5%\n"),
	}, silent)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(in.Market.Assets, []string{"A", "B"}) || !maps.Equal(in.Rules.AssetFees, map[string]float64{"A": 0.001}) {
		t.Errorf("the assets are %q, and the fees %v", in.Market.Assets, in.Rules.AssetFees)
	}
	if want := []engine.Limit{{Name: "banks", Assets: []string{"B"}, Min: 0.1, Max: 0.4}}; !reflect.DeepEqual(in.Rules.Limits, want) {
		t.Errorf("the limits are %+v", in.Rules.Limits)
	}
	if c, err := in.LeftOutAsset("C"); err != nil || c == nil || !slices.Equal(c.Relatives, []float64{1.25, 0.8}) {
		t.Errorf("the asset that is never a member gives %+v, %v", c, err)
	}
}

func TestAMisspeltAssetDoesNotTradeForFree(t *testing.T) {
	r := Request{Data: []string{write(t, "prices.csv", prices)}, Fees: write(t, "fees.csv", "asset,fee\nA,1bp\nB,1bp\nCC,1bp\n")}
	if _, err := Load(t.Context(), r, silent); err == nil || !strings.Contains(err.Error(), `no asset named "CC"`) {
		t.Errorf("got %v", err)
	}
}

func TestDataSetsGetTheShortestNamesThatDiffer(t *testing.T) {
	paths := []string{write(t, "djia.csv.gz", ""), write(t, "tse.csv", ""), write(t, "tse.csv", "")}
	folder := func(path string) string { return filepath.Base(filepath.Dir(path)) }
	want := []string{"djia", folder(paths[1]) + "/tse", folder(paths[2]) + "/tse"}
	if got, err := DataSetNames(paths, nil); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
