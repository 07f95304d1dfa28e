package data

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/backtest/option"
)

const (
	aroundWeekend = "date,A|2021-05-27,50|2021-05-28,51|2021-06-01,52|2021-06-02,53"
	monthEnds     = "date,A|2021-04-30,50|2021-05-28,51|2021-06-30,52|2021-07-30,53"
)

func sideFile(t *testing.T, text string) string {
	return filepath.Join(writeFiles(t, "side.csv", rows(text)), "side.csv")
}

func TestLoadReference(t *testing.T) {
	for name, c := range map[string]struct {
		market, series, asset string
		options               Options
		want                  string
	}{
		"other holidays": {market: aroundWeekend, want: "[1 4 0.5]",
			series: "date,I|2021-05-26,7|2021-05-27,100|2021-05-31,200|2021-06-01,400|2021-06-02,200|2021-06-03,9"},
		"holiday at the end": {market: aroundWeekend, series: "date,I|2021-05-27,100|2021-05-28,200|2021-06-01,400", want: "[2 2 1]"},
		"bars of a day": {market: "date,A|2021-05-27,50|2021-05-28,51", want: "[3]",
			series: "date,I|2021-05-27 10:00,70|2021-05-27 16:00,100|2021-05-28 10:00,90|2021-05-28 16:00,300"},
		"month ends": {market: monthEnds, series: "date,I|2021-04,100|2021-05,200|2021-06,100|2021-07,300", want: "[2 0.5 3]"},
		"a finer series does not look ahead": {market: "date,A|2021-04-30,50|2021-05-28,51", want: "[2]",
			series: "date,I|2021-04-29,90|2021-04-30,100|2021-05-27,150|2021-05-28,200|2021-05-31,900"},
		"returns after a holiday": {
			market: "date,A|2021-05-28,51|2021-06-01,52|2021-06-02,53", series: "date,I|2021-06-01,10%|2021-06-02,-5%", want: "[1.1 0.95]",
		},
		"undated":        {market: "A|50|51|52", series: "I|100|200|100", want: "[2 0.5]"},
		"one of several": {market: "A|50|51", series: "I,J|100,100|200,300", asset: "j", want: "[3]"},
		"the data's options are not forced": {market: "A|50|51", series: "I|100|200", want: "[2]",
			options: Options{Kind: Returns, Column: "px", Assets: []string{"A"}, Exclude: []string{"I"}, From: "2030"}},
		"nor settle a doubt": {market: "A|50|51|52", series: "I|-0.1|-0.2", options: Options{Kind: Returns}, want: "side.csv:kind=returns"},
		"only scored closes": {
			market: aroundWeekend, series: "date,I|2021-06-01,100|2021-06-02,200", options: Options{Opening: 2}, want: "[1 1 2]",
		},

		"several":     {market: "A|50|51", series: "I,J|100,100|200,300", want: "give --benchmark with"},
		"unknown":     {market: "A|50|51", series: "I,J|100,100|200,300", asset: "K", want: "--benchmark: "},
		"other count": {market: "A|50|51", series: "I|100|200|100", want: "has 2 periods and the data 1"},
		"late":        {market: aroundWeekend, series: "date,I|2021-06-01,100|2021-06-02,200", want: "--score-from"},
		"early":       {market: aroundWeekend, series: "date,I|2021-05-27,100|2021-05-28,200", want: "--to 2021-05-28"},
		"coarse":      {market: aroundWeekend, series: "date,I|2021-04,100|2021-05,200|2021-06,100", want: "as fine as the data"},
		"months dated by their start": {market: "date,A|2021-04-01,50|2021-05-01,51|2021-06-01,52",
			want:   "date the data by the day of the close",
			series: "date,I|2021-04-01,1|2021-04-16,2|2021-04-30,3|2021-05-14,4|2021-05-28,5|2021-06-01,6"},
		"weeks dated by their start": {market: "date,A|2021-05-24,50|2021-05-31,51|2021-06-07,52",
			want:   "date the data by the day of the close",
			series: "date,I|2021-05-24,1|2021-05-26,2|2021-05-28,3|2021-06-01,4|2021-06-03,5|2021-06-07,6"},
		"month starts": {market: monthEnds, want: "date it by the day of the close",
			series: "date,I|2021-04-01,100|2021-05-01,200|2021-06-01,100|2021-07-01,300|2021-08-01,300"},
	} {
		m := mustLoad(t, rows(c.market), Options{})
		r, _, err := LoadReference(t.Context(), sideFile(t, c.series), c.asset, m, c.options)
		if got := option.WithFlags(cmp.Or(err, io.EOF)); err == nil && fmt.Sprintf("%.9g", r.Relatives) != c.want ||
			err != nil && !strings.Contains(got, c.want) {
			t.Errorf("%s: %v, %v; want %s", name, r, err, c.want)
		}
	}
}

func TestSetAsideChangesNothingInTheMarket(t *testing.T) {
	wide := "date,I,A|2021-05-27,100,50|2021-05-28,200,51|2021-05-31,300,|2021-06-01,100,52"
	long := "date,ticker,close|2021-05-27,I,100|2021-05-27,A,50|2021-05-28,I,200|" +
		"2021-05-28,A,51|2021-05-31,I,300|2021-06-01,I,100|2021-06-01,A,52"
	folder := writeFiles(t, "A.csv", rows("date,close|2021-05-27,50|2021-05-28,51|2021-06-01,52"),
		"I.csv", rows("date,close|2021-05-27,100|2021-05-28,200|2021-05-31,300|2021-06-01,100"))
	for _, path := range []string{sideFile(t, wide), sideFile(t, long), folder} {
		for _, o := range []Options{{Exclude: []string{"I"}}, {Assets: []string{"A"}}, {}} {
			want, _, _ := Load(t.Context(), []string{path}, o)
			o.SetAside = "i"
			m, reading, err := Load(t.Context(), []string{path}, o)
			if err != nil || brief(m) != brief(want) || !slices.Equal(m.Times, want.Times) {
				t.Fatalf("%s: %v, %v; want %v", path, m, err, want)
			}
			r, err := reading.SetAside(m, 0)
			if leftOut := len(m.Assets) == 1; err != nil || leftOut != (r != nil) ||
				leftOut && fmt.Sprintf("%s %.9g", r.Name, r.Relatives) != "I [2 0.5]" {
				t.Errorf("%s with %+v: %v, %v", path, o, r, err)
			}
		}
	}
}

func FuzzSeries(f *testing.F) {
	for _, seed := range []string{aroundWeekend, monthEnds, ",RF|202104,0.3|202105,0.4|202106,0.2|202107,0.1",
		"DATE,DTB3|2021-01-04,.|2021-01-05,2%"} {
		f.Add(rows(seed), rows(monthEnds))
	}
	f.Fuzz(func(t *testing.T, series, market string) {
		m, _, err := loadText(market, Options{})
		if err != nil {
			return
		}
		if r, _, err := LoadReference(t.Context(), "-", "", m, piped(series)); err == nil && len(r.Relatives) != m.Periods() {
			t.Fatal(r)
		}
		rates, _, err := LoadRiskFree(t.Context(), []string{"-", "-:unit=bp", "-:unit=period-percent"}[len(series)%3], m, piped(series))
		if err == nil && (len(rates) != m.Periods() || !(slices.Min(rates) > -1)) {
			t.Fatal(rates)
		}
		if usual, actual := m.Year(len(series) % m.Periods()); !(usual > 0 && actual > 0) ||
			m.Times != nil && !m.Upcoming(1)[0].After(m.Times[m.Periods()]) {
			t.Fatal(usual, actual, m.Times)
		}
	})
}
