package strategies_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/backtest/strategies"
)

var update = flag.Bool("update", false, "write the manual's table of strategies, and the reference results, again")

func catalogueTables() string {
	var tables strings.Builder
	family := ""
	for _, d := range strategies.Builtin().Definitions() {
		if d.Family != family {
			family = d.Family
			fmt.Fprintf(&tables, "\n### %s\n\n"+
				"| name | what it does | parameters | cost | paper |\n| --- | --- | --- | --- | --- |\n", family)
		}
		var parameters []string
		for _, p := range d.Parameters {
			parameters = append(parameters, "`"+strings.TrimSuffix(p.Name+"="+p.Default, "=")+"`")
		}
		summary := d.Summary
		if d.Guarantee != "" {
			summary += ". Guarantee: " + d.Guarantee
		}
		fmt.Fprintf(&tables, "| `%s` | %s | %s | %s | %s |\n", d.Name, strings.ReplaceAll(summary, "|", `\|`),
			strings.Join(parameters, " "), d.Cost, d.Paper)
	}
	return tables.String() + "\n"
}

func TestManualListsTheCatalogue(t *testing.T) {
	const path, start, end = "../docs/strategies.md", "<!-- catalogue -->\n", "<!-- /catalogue -->"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(page), start)
	tables, after, _ := strings.Cut(rest, end)
	if *update {
		if err := os.WriteFile(path, []byte(before+start+catalogueTables()+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if tables != catalogueTables() {
		t.Error("the manual is out of date; run go test ./strategies -run Manual -update")
	}
}
