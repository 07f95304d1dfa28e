package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

// follow runs a command that must stop with some advice, takes the advice as it is written, and returns the summary.
// After a bar, the advice has what the user fills in. Advice for one file takes the place of that file's argument.
func (w workspace) follow(command, advice string) map[string]record {
	w.Helper()
	args, _ := shellquote.Split(command)
	for step := range strings.SplitSeq(advice, " then ") {
		written, filled, _ := strings.Cut(step, "|")
		_, stderr, err := w.try(args...)
		if err == nil || !strings.Contains(stderr, written) {
			w.Fatalf("%s: got %q, want a stop with %q", command, stderr, written)
		}
		more, _ := shellquote.Split(written + filled)
		file, _, isOption := strings.Cut(more[0], ":")
		at := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, file) })
		if isOption {
			args[at] = more[0]
		} else {
			args = append(args, more...)
		}
	}
	return w.summary(args...)
}

func (w workspace) writeRows(name, rows string) {
	w.write(name, strings.ReplaceAll(rows, "|", "\n")+"\n")
}

// In each case the asset that is held doubles, or two are held of which one triples.
func TestFollowingTheAdviceOnTheData(t *testing.T) {
	for _, c := range []struct{ file, advice string }{
		{"date,close,dividend|2020-01-15,10,0|2020-01-16,15,5", "--dividends add"},
		{"date,close,dividend|2020-01-15,10,0|2020-01-16,20,5", "--dividends included"},
		{"date,A,A Dividends|2020-01-15,10,|2020-01-16,8,2|2020-01-17,16,", "--dividends add"},
		{"date,Fund,Dividend|2020-01-15,10,0|2020-01-16,15,5", "--dividends add"},
		{"date,A Close,A Dividend,B Close,B Dividend|2020-01-15,10,0,10,0|2020-01-16,20,10,10,0", "--dividends add"},
		{"permno,date,ret,dlstcd,dlret|1,20200131,2.3,,|2,20200131,0,560,S", "--delisting-return -30%"},
		{"permno,date,prc,dlstcd|1,20200131,10,|1,20200228,33,|2,20200131,10,574|2,20200228,10,574", "--delisting-return -30%"},
		{"permno,mthcaldt,mthret,mthdelflg,delactiontype|1,20200131,2.3,N,|1,20200228,0,N,|2,20200131,0,N,|2,20200228,,A,GDR", "--delisting-return -30%"},
		{"name,isin,2019,2020|A,XX11111,10,30|A,XX22222,10,10", `--asset-column "isin"`},
		{"ticker,index,close|A,0,10|A,1,30|B,0,10|B,1,10", "--date-column| index"},
		{"ticker,close|A,10|A,20", "--asset-column none"},
		{"Tag,A|43861,10|43890,15|43921,20", `--date-column "Tag"`},
		{"2020-03-20,2020-06-19,2020-09-18|10,10,10|20,10,30", "--date-column none"},
		{"date,A|19360,10|19361,20", `--date-column "date"`},
		{"date,A,,|2020-01-15,10,,15|2020-01-16,20,,", `--exclude "asset3"`},
		{"date,A,A_ret|2020-01-15,10,|2020-01-16,20,1", `--exclude "A_ret"`},
		{"A,B,note" + strings.Repeat("|10,10,x", 40) + "|30,10,5", "--exclude| note"},
		{"date,ccy,close|2020-01-14,HRK,75|2020-01-15,EUR,10|2020-01-16,EUR,20", `--where "ccy=EUR"`},
		{"date,symbol,x,y|2020-01-15,A,10,1|2020-01-15,B,10,1|2020-01-16,A,30,1|2020-01-16,B,10,1", "--column| x"},
		{"date,bid,ask|2020-01-15,10,11|2020-01-16,20,21", "--column| bid"},
		{"A|1|-0.5|1", "--kind returns"},
		{"A|100%|200%", "--kind| prices"},
		{"A|1.25|1.6", "--kind| relatives"},
		{"A|25%|60", "--kind| percent"},
		{"date,A|2020-01-15,10|2020-01-16,inf|2020-01-17,20", "--missing| inf"},
		{"A|1,000|2,000", "--decimal point"},
		{"date,symbol,ccy,close|2020-01-14,A,HRK,75|2020-01-15,A,EUR,10|2020-01-16,A,EUR,20", "--from| 2020-01-15"},
		{`date,A,"B, Inc. Yield"|2020-01-15,10,4|2020-01-16,20,5`, "--assets| A"},
		{"A;B|500;500|1.500;500", "--decimal comma"},
	} {
		t.Run(c.advice, func(t *testing.T) {
			w := newWorkspace(t)
			w.writeRows("in.csv", c.file)
			w.near(c.file, w.follow("--data in.csv -s bah", c.advice)["bah"]["final_wealth"], 2, 1e-12)
		})
	}
}

// The market is a year of months, in which A doubles and B stays flat.
func TestFollowingTheAdviceOnASideFile(t *testing.T) {
	monthly := func(header string, cells func(month int) string) string {
		for month := range 13 {
			header += "|" + time.Date(2021, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) + "," + cells(month)
		}
		return header
	}
	always := func(cells string) func(int) string { return func(int) string { return cells } }
	inJune := func(cells, others string) func(int) string {
		return func(month int) string {
			if month == 6 {
				return cells
			}
			return others
		}
	}
	const cash, inCash = "--cash -s crp:weights=CASH=1 --risk-free side.csv", "crp:weights=CASH=1"
	const index, members = "-s bah --benchmark-data side.csv", "-s bah --members side.csv"
	for _, c := range []struct {
		side, flags, advice, strategy string
		want                          float64
	}{
		{monthly("date,rate", inJune("0.4%", "0%")), cash, "side.csv:unit=|period-percent", inCash, 1.004},
		{monthly("date,rate", always("0.05")), cash, "side.csv:unit=|fraction", inCash, 1.05},
		{monthly("date,rate", always("0.5")), cash, "side.csv:unit=percent", inCash, 1.005},
		{monthly("date,rate", always("500")), cash, "side.csv:unit=|bp", inCash, 1.05},
		{monthly("date,1 Mo,3 Mo", always("4,5")), cash, "side.csv:column=|'3 Mo'", inCash, 1.05},
		{monthly("date,x,y", always("0.04,0.05")), cash, "side.csv:column=|y then side.csv:column=y:unit=|fraction", inCash, 1.05},
		{"date;rate|01/02/2020;5%|01/03/2020;5%|01/04/2021;5%", cash, "side.csv:date-format=dmy", inCash, 1.05},
		{monthly("date,I", func(month int) string { return []string{"", "-50", "300", "0"}[min(month, 3)] }), index, "side.csv:kind=|percent", "I", 2},
		{monthly("date,I,J", func(month int) string { return fmt.Sprint(120+10*month, ",7") }), index, "--benchmark| I", "I", 2},
		{monthly("date,Close,Dividend", inJune("10,5", "10,0")), index, "side.csv:dividends=add", "side", 1.5},
		{monthly("date,I,I_RSI", func(month int) string { return fmt.Sprint(120+10*month, ",7") }), index, `side.csv:exclude="I_RSI"`, "I", 2},
		{"asset,from,to|A,,|Y,,|Z,,", members, "side.csv:absent=skip", "bah", 2},
		{"date,added,removed|2020-06-30,,B", members, "side.csv:others=in", "bah", 2},
		{"date,added,removed|2020-06-30,A,Z", members, "side.csv:others=out", "bah", 2},
		{"trade_date,con|2020-06-30,A", members, "side.csv:asset-column=|con", "bah", 2},
		{"Symbol,Sector,Industry|A,Tech,Chips|B,Oil,Chips|Z,Oil,Gas", "-s bah --limits limits.csv --groups side.csv", "side.csv:column=|Sector", "bah", 1.3},
		{"asset,x,y|A,100bp,7|B,100bp,7", "-s bah --fees side.csv", "side.csv:column=|x", "bah", 1.5 / 1.01},
		{"date,A|2020-12-31,0.5", "--weights side.csv", "--cash", "side", 1.5},
		{"date,A,CASH|2020-12-31,0.5,0.5", "--weights side.csv", "--cash", "side", 1.5},
		{"date;A;B|01/02/2020;1;0", "--weights side.csv", "side.csv:date-format=dmy", "side", 2},
		{"date,I|2020-12-31,10|2021-01-31,15|2021-02-28,20", index, "--to 2021-02-28", "I", 2},
		{"date,I|2021-10-31,10|2021-11-30,15|2021-12-31,20", index, "--from| 2021-10-31", "I", 2},
		{"date,I|2021-10-31,10|2021-11-30,15|2021-12-31,20", index, "--score-from| 2021-11-30", "I", 2},
		{"date,yield|2021-06-30,21%", cash, "--from| 2021-06-30", inCash, 1.1},
	} {
		t.Run(c.advice, func(t *testing.T) {
			w := newWorkspace(t)
			w.writeRows("in.csv", monthly("date,A,B", func(month int) string { return fmt.Sprint(120+10*month, ",100") }))
			w.writeRows("limits.csv", "name,min,max|Tech,,30%")
			w.writeRows("side.csv", c.side)
			w.near(c.side, w.follow("--data in.csv "+c.flags, c.advice)[c.strategy]["final_wealth"], c.want, 1e-12)
		})
	}
}

// Each table trades the money that another file gives outright, on every day of the week.
func TestFollowingTheAdviceOnTheMoneyTraded(t *testing.T) {
	const impact = "-s crp --impact 1 --aum 1e6 --data in.csv"
	for _, c := range []struct {
		headings, advice string
		cells            func(asset string, price, money float64) string
	}{
		{"volume", `--traded "volume"`, func(_ string, _, money float64) string { return fmt.Sprint(money) }},
		{"volume", `--traded "volume*close"`, func(_ string, price, money float64) string { return fmt.Sprint(money / price) }},
		{"high,vol,amount", `--traded "vol*close"|*100`, func(_ string, price, money float64) string {
			return fmt.Sprint("99,", money/100/price, ",", money/1000)
		}},
		{"high,vol,amount", `--traded "amount"|*1000`, func(_ string, price, money float64) string {
			return fmt.Sprint("99,", money/100/price, ",", money/1000)
		}},
		{"Volume (000)", `--traded "Volume (000)*close"|*1000`, func(_ string, price, money float64) string { return fmt.Sprint(money / 1000 / price) }},
		{"turnover", `--traded "turnover"`, func(_ string, _, money float64) string { return fmt.Sprint(money) }},
		{"quote volume,currency", `--traded "quote volume"`, func(asset string, _, money float64) string { return fmt.Sprint(money, ",US", asset) }},
	} {
		t.Run(c.advice, func(t *testing.T) {
			w := newWorkspace(t)
			table, money := "date,symbol,close,"+c.headings, "date,A,B"
			for day := range 40 {
				date := time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
				traded := float64(1e6 + 1e4*day)
				money += fmt.Sprint("|", date, ",", traded, ",", traded)
				for asset, price := range map[string]float64{"A": []float64{10, 20}[day%2], "B": []float64{50, 40, 25}[day%3]} {
					table += fmt.Sprint("|", date, ",", asset, ",", price, ",", c.cells(asset, price, traded))
				}
			}
			w.writeRows("in.csv", table)
			w.writeRows("money.csv", money)
			want := w.summary(strings.Fields(impact + " --volumes money.csv")...)["crp"]["final_wealth"]
			w.near(c.headings, w.follow(impact, c.advice)["crp"]["final_wealth"], w.number(want), 1e-12)
		})
	}
}

func TestFollowingTheAdviceOnTheFormOfAFile(t *testing.T) {
	const tooMany = 50_001
	var wide, long strings.Builder
	for asset := range tooMany {
		fmt.Fprintf(&wide, ",S%d", asset)
		fmt.Fprintf(&long, "2020-01-15,S%d,10\n2020-01-16,S%[1]d,20\n", asset)
	}
	wide.WriteString("\n2020-01-15" + strings.Repeat(",10", tooMany) + "\n2020-01-16" + strings.Repeat(",20", tooMany) + "\n")
	withoutMark, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String("date,Nestlé\n2020-01-15,10\n2020-01-16,20\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ file, advice string }{
		{"date" + wide.String(), "--assets| S7,S50000"},
		{"date,symbol,close\n" + long.String(), "--assets| S7,S50000"},
		{withoutMark, "--encoding utf-16le"},
		{workbookOfTwoSheets(t), "--sheet| Doubles"},
	} {
		t.Run(c.advice, func(t *testing.T) {
			w := newWorkspace(t)
			w.write("in", c.file)
			w.near("the final wealth", w.follow("--data in -s bah", c.advice)["bah"]["final_wealth"], 2, 1e-12)
		})
	}
}

func workbookOfTwoSheets(t *testing.T) string {
	book := excelize.NewFile()
	for i, sheet := range []string{"Doubles", "Triples"} {
		_, err := book.NewSheet(sheet)
		for line, row := range [][]any{{"date", "A"}, {"2020-01-15", 10}, {"2020-01-16", 15}, {"2020-01-17", 20 + 10*i}} {
			err = errors.Join(err, book.SetSheetRow(sheet, fmt.Sprint("A", line+1), &row))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return content.String()
}
