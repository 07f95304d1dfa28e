package data

import (
	"strings"
	"testing"
)

// Columns that move as one, against each other, or at a fixed ratio are assets like any other.
func TestHeadingsAndNotMovesChooseTheColumns(t *testing.T) {
	for _, header := range []string{"Gold,Gold ETF", "Acme Class A,Acme Class B",
		"Index,Index Short", "SPY,IVV", "US,US Small", "US,US High Yield", "SPX,SPX Total Return"} {
		for _, second := range [][4]string{{"10", "11", "9.9", "12"}, {"50", "45", "49.5", "40"}} {
			text := "date," + header
			for i, row := range []string{"2020-01-14,100,", "2020-01-15,110,", "2020-01-16,99,", "2020-01-17,120,"} {
				text += "|" + row + second[i]
			}
			if m := mustLoad(t, rows(text), Options{}); strings.Join(m.Assets, ",") != header {
				t.Errorf("%s gives %v", header, m.Assets)
			}
		}
	}
}

func TestFiguresAreLeftOutOrInDoubt(t *testing.T) {
	for heading, isSure := range map[string]bool{
		"A Volume": true, "Volume_A": true, "B Market Cap": true,
		"A Dividend Yield": true, "A P/E": true, "KGV A": true, "BondYield": false,
		"A_ret": false, "A - TOT RETURN IND": false, "A_RSI": false, "Bond Yield": false, "A Dividend": false,
	} {
		text := rows("date,A," + heading + "|2020-01-15,10,4|2020-01-16,20,5")
		o := Options{}
		if !isSure {
			_, _, err := loadText(text, o)
			wantError(t, err, "--exclude", "--column all")
			o.Exclude = []string{heading}
		}
		if got := brief(mustLoad(t, text, o)); got != "[A] [2]" {
			t.Errorf("%s: %s", heading, got)
		}
	}
}

func TestOtherTablesThatAreNoMarkets(t *testing.T) {
	for _, text := range []string{
		rows("date,PX_BID,PX_ASK|2020-01-15,10,11|2020-01-16,20,21"),
		rows("Year,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec|2019" + strings.Repeat(",10", 12) + "|2020" + strings.Repeat(",11", 12)),
	} {
		_, _, err := loadText(text, Options{})
		wantError(t, err, "--column all")
		mustLoad(t, text, Options{Column: "all"})
	}
}
