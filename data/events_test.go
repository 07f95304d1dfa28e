package data

import (
	"fmt"
	"testing"
)

func TestListingsAndDelistings(t *testing.T) {
	// Security 1 is flat from January to April. Each case gives security 2's relatives and absences.
	flat := func(cells string) string {
		return fmt.Sprintf("|1,20210129,%s|1,20210226,%[1]s|1,20210331,%[1]s|1,20210430,%[1]s|", cells)
	}
	for name, c := range map[string]struct{ text, want string }{
		"code C": {"PERMNO,date,RET" + flat("0") + "2,20210226,C|2,20210331,0.5|2,20210430,0.1", "[1 1 1.5 1.1] [{1 0 0 2}]"},
		"-66 in the first row": {
			"PERMNO,date,RET" + flat("0") + "2,20210129,-66|2,20210226,0.5|2,20210331,0|2,20210430,0", "[1 1.5 1 1] [{1 0 0 1}]",
		},
		"CIZ": {"PERMNO,MthCalDt,MthRet,MthDelFlg" + flat("0,N") + "2,20210129,,N|2,20210226,0.5,N|2,20210331,-0.2,A",
			"[1 1.5 0.8 1] [{1 0 0 1} {1 3 3 5}]"},
		"DLRET":        {"PERMNO,date,RET,DLRET" + flat("0,") + "2,20210129,0.1,|2,20210226,0.5,-0.2", "[1.1 1.2 1 1] [{1 2 2 5}]"},
		"after a halt": {"PERMNO,date,RET,DLRET" + flat("0,") + "2,20210129,0.1,|2,20210331,,-0.2", "[1.1 1 0.8 1] [{1 2 3 5}]"},
		"total loss":   {"PERMNO,date,RET,DLRET" + flat("0,") + "2,20210129,0.1,|2,20210226,,-1", "[1.1 0 1 1] [{1 2 2 5}]"},
		"of zero":      {"PERMNO,date,RET,DLRET" + flat("0,") + "2,20210129,0.1,|2,20210226,0.5,0", "[1.1 1.5 1 1] [{1 2 2 5}]"},
		"filled zeros": {"PERMNO,date,RET,DLRET" + flat("0,0") + "2,20210129,0.1,0|2,20210226,0.5,0", "[1.1 1.5 1 1] [{1 3 3 5}]"},
		"DLRETX": {
			"PERMNO,date,RETX,DLRET,DLRETX" + flat("0,,") + "2,20210129,0.1,,|2,20210226,,-0.1,-0.3", "[1.1 0.7 1 1] [{1 2 2 5}]",
		},
		"with a price": {
			"PERMNO,date,PRC,DLRET" + flat("9,") + "2,20210129,10,|2,20210226,-20,-0.25|2,20210226,-20,-0.25", "[1.5 1 1] [{1 1 1 4}]",
		},
		"without one": {"PERMNO,date,PRC,CFACPR,DLRET" + flat("9,1,") + "2,20210129,10,2,|2,20210226,10,1,|2,20210331,,,-0.25",
			"[2 0.75 1] [{1 2 2 4}]"},
		"listed again": {
			"PERMNO,date,PRC,DLRET" + flat("9,") + "2,20210129,10,|2,20210226,10,-0.25|2,20210430,40,", "[0.75 1 1] [{1 1 1 3}]",
		},
		"a month later": {"ticker,date,close" + flat("9") + "2,20210129,10|2,20210226,20", "[2 1 1] [{1 2 2 4}]"},
	} {
		m := mustLoad(t, rows(c.text), Options{})
		checkInvariants(t, m)
		var relatives []float64
		for period := range m.Periods() {
			relatives = append(relatives, m.Row(period + 1)[1])
		}
		if got := fmt.Sprintf("%.9g %v", relatives, m.Absences); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestReturnsOpenAtTheFirstPrice(t *testing.T) {
	m := mustLoad(t, rows("PERMNO,date,RET,DLRET|1,20200131,C,|1,20200228,0.1,|2,20200131,C,-0.3"), Options{})
	checkInvariants(t, m)
	if brief(m) != "[1 2] [1.1 1]" {
		t.Error(brief(m))
	}
}
