package strategies_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"example.com/backtest/strategies"
)

func labels(t *testing.T, lists ...string) string {
	t.Helper()
	specs, err := strategies.Builtin().Parse(lists...)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, spec := range specs {
		label := spec.Label
		for _, expert := range spec.Settings.Experts() {
			label += "<" + expert.Label
		}
		all = append(all, label)
	}
	return strings.Join(all, " ")
}

func TestSpecsKeepTheirLabels(t *testing.T) {
	for typed, want := range map[string]string{
		"ogd, OLMAR:Window=10:eps=5.0,":     "ogd OLMAR:Window=10:eps=5.0",
		"follow-the-winner,m0,bcrp":         "sp m0 olu",
		"hedge(ogd,pamr:eps=1):eta=0.1,bah": "hedge(ogd,pamr:eps=1):eta=0.1<ogd<pamr:eps=1 bah",
		"hold,ogd,eg":                       "hold<ogd<eg ogd eg",
		"hold":                              "hold<ogd<ftrl<eg<adahedge<ons<olmar<crp<bah",
		"crp:weights=BRK.B=0.6/EUR=X=0.4":   "crp:weights=BRK.B=0.6/EUR=X=0.4",
	} {
		if got := labels(t, typed); got != want {
			t.Errorf("%s gives %s, want %s", typed, got, want)
		}
	}
}

func TestBadSpecsNameTheRemedy(t *testing.T) {
	for typed, want := range map[string]string{
		"olmr":                              "did you mean olmar?",
		",":                                 "no strategy",
		"olmar:windw=3":                     "takes window, eps, published",
		"olmar:window=0":                    "a whole number from 1 to 100000",
		"olmar:window=2.5":                  "a whole number",
		"olmar:eps=nan":                     "a number from 0",
		"olmar:window":                      "window=VALUE",
		"olmar:eps=1:eps=2":                 "twice",
		"olmar:window=3..5":                 "backtest sweep",
		"bah:x=1":                           "takes no parameters",
		"bcrp:x=1":                          "takes no parameters",
		"cwmr:variant=sd":                   "one of var, stdev",
		"gwr:cutoff=1":                      "above 0 and under 1",
		"gwr:tau=0.1":                       "raise tau",
		"ogd:schedule=fixed":                "needs horizon",
		"ogd:eta=1:scale=2":                 "constant step",
		"crp:weights=A=0.5/0.5":             "every weight",
		"hold(ogd":                          "parentheses",
		"hold(ogd)eg":                       "colon",
		"hold(bcrp,ogd)":                    "looks ahead",
		"olmar(5)":                          "olmar:key=value",
		"hold(hold(hold(hold(hold(ogd)))))": "nested",
	} {
		if _, err := strategies.Builtin().Parse(typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, want %q in it", typed, err, want)
		}
	}
}

func TestGridsExpand(t *testing.T) {
	for typed, want := range map[string]string{
		"olmar:window=3..4:eps=5/10,bah": "olmar:window=3:eps=5 olmar:window=3:eps=10 olmar:window=4:eps=5 olmar:window=4:eps=10 bah",
		"eg:eta=0.1..0.4@4":              "eg:eta=0.1 eg:eta=0.2 eg:eta=0.3 eg:eta=0.4",
		"eg:eta=0.001..1@4log":           "eg:eta=0.001 eg:eta=0.01 eg:eta=0.1 eg:eta=1",
		"ppt:window=1..4@5log":           "ppt:window=1 ppt:window=2 ppt:window=3 ppt:window=4",
		"cwmr:phi=1:variant=var/stdev":   "cwmr:phi=1:variant=var cwmr:phi=1:variant=stdev",
		"hedge(ogd,eg):eta=1/2":          "hedge(ogd,eg):eta=1 hedge(ogd,eg):eta=2",
		"crp:weights=0.5/0.5":            "crp:weights=0.5/0.5",
	} {
		grid, err := strategies.Builtin().ParseGrid(typed)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for i := range grid.Len() {
			spec, err := grid.At(i)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, spec.Label)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %v", typed, got)
		}
	}
}

func TestBadGridsAreRefusedAtOnce(t *testing.T) {
	for typed, want := range map[string]string{
		"olmar:window=1..100000:eps=1..101": "limit is 10000000",
		"eg:eta=0.1..1@999999999999":        "limit is 10000000",
		"olmar:window=0..5":                 "from 1",
		"olmar:window=5..3":                 "backward",
		"eg:eta=0.1..1":                     "how many points",
		"olmar:eps=0..1@5log":               "above zero",
		"olmar:eps=0..1@few":                "number of points",
		"olmar:window=1..3:published=0/1":   "window of 2",
		"cwmr:variant=var..stdev":           "var/stdev",
	} {
		if _, err := strategies.Builtin().ParseGrid(typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, want %q in it", typed, err, want)
		}
	}
}

func TestAddRefusesBadNames(t *testing.T) {
	crp, _ := strategies.Builtin().Find("crp")
	for name, valid := range map[string]bool{"mine-2": true, "ogd": false, "trend": false, "bcrp": false, "a:b": false, "": false} {
		if err := strategies.Builtin().Add(strategies.Definition{Name: name, New: crp.New}); (err == nil) != valid {
			t.Errorf("%q: the error is %v", name, err)
		}
	}
}

// Whatever parses has labels that parse to themselves.
func FuzzParseGrid(f *testing.F) {
	for _, seed := range []string{"all", "olmar:window=3..30:eps=1..9@4log", "hedge(ogd,hold(eg,bah)):eta=1/2", "crp:weights=A=0.5/B=0.5"} {
		f.Add(seed)
	}
	f.Add("top(blend(-a,past-return:window=30/40)):n=1..3:weight=neutral(b)")
	catalogue := strategies.Builtin()
	f.Fuzz(func(t *testing.T, typed string) {
		grid, err := catalogue.ParseGrid(typed)
		if err != nil || grid.Len() == 0 {
			return
		}
		spec, err := grid.At(grid.Len() - 1)
		if err != nil {
			return
		}
		if again, err := catalogue.Parse(spec.Label); err != nil || len(again) != 1 || again[0].Label != spec.Label {
			t.Errorf("%q has the label %q, which gives %v, %v", typed, spec.Label, again, err)
		}
	})
}

func ExampleCatalogue_Parse() {
	specs, err := strategies.Builtin().Parse("ogd,olmar:window=10")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(specs[1].Label, specs[1].Settings.Integer("window"), specs[1].Settings.Number("eps"))
	// Output: olmar:window=10 10 10
}
