package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/backtest/internal/testenv"
	"example.com/backtest/metrics"
	"example.com/backtest/strategies"
)

// Each table stands between <!-- NAME --> and <!-- /NAME --> on its page.
func TestManualsTablesFollowTheCode(t *testing.T) {
	for _, c := range []struct{ page, name, want string }{
		{"commands.md", "flags", flagTables()},
		{"metrics.md", "metrics", metricTable(metrics.Catalogue())},
		{"metrics.md", "impact", metricTable(metrics.Impact())},
		{"metrics.md", "leverage", metricTable(metrics.Leverage())},
		{"strategies.md", "catalogue", catalogueTables()},
		{"strategies.md", "signals", signalTable()},
	} {
		path, start, end := filepath.Join(testenv.Root(), "docs", c.page), "<!-- "+c.name+" -->\n", "\n<!-- /"+c.name+" -->"
		before, rest, _ := strings.Cut(newWorkspace(t).read(path), start)
		got, after, found := strings.Cut(rest, end)
		if !found {
			t.Fatalf("%s has no place for the table of %s", c.page, c.name)
		}
		if got != c.want && !*update {
			t.Errorf("%s of %s: %s", c.name, c.page, updateAdvice)
		}
		updatePage(t, path, before+start+c.want+end+after)
	}
}

func TestReadmeCountsTheStrategies(t *testing.T) {
	want := fmt.Sprint(len(strategies.Builtin().Definitions()), " strategies")
	if !strings.Contains(newWorkspace(t).read(filepath.Join(testenv.Root(), "README.md")), want) {
		t.Errorf("README.md should say %s", want)
	}
}

func tableRow(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.NewReplacer("|", `\|`, "*", `\*`).Replace(cell)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func tableHead(titles ...string) string {
	return "\n" + tableRow(titles...) + tableRow(slices.Repeat([]string{"---"}, len(titles))...)
}

func metricTable(all []metrics.Metric) string {
	var table strings.Builder
	table.WriteString(tableHead("column", "shown as", "definition"))
	for _, m := range all {
		table.WriteString(tableRow("`"+m.Name+"`", m.Title, m.Definition))
	}
	return table.String()
}

func withDefault(p strategies.Parameter) string {
	return "`" + strings.TrimSuffix(p.Name+"="+p.Default, "=") + "`"
}

func catalogueTables() string {
	var tables strings.Builder
	family := ""
	for _, d := range strategies.Builtin().Definitions() {
		if d.Family != family {
			family = d.Family
			tables.WriteString("\n### " + family + "\n" + tableHead("name", "what it does", "parameters", "cost", "paper"))
		}
		var parameters []string
		for _, p := range d.Parameters {
			parameters = append(parameters, withDefault(p))
		}
		summary := d.Summary
		if d.Guarantee != "" {
			summary += ". Guarantee: " + d.Guarantee
		}
		tables.WriteString(tableRow("`"+d.Name+"`", summary, strings.Join(parameters, " "), d.Cost, d.Paper))
	}
	return tables.String()
}

func signalTable() string {
	var table strings.Builder
	table.WriteString(tableHead("name", "score", "parameters"))
	for _, d := range strategies.Signals() {
		var parameters []string
		for _, p := range d.Parameters {
			parameters = append(parameters, withDefault(p)+": "+p.Meaning+".")
		}
		table.WriteString(tableRow("`"+d.Name+"`", d.Summary, strings.Join(parameters, " ")))
	}
	return table.String()
}

// flagTables has the sections of --help, with the flags of all the commands.
func flagTables() string {
	root := (&app{catalogue: strategies.Builtin()}).commands()
	commands := append([]*cobra.Command{root}, root.Commands()...)
	var all []string
	for _, cmd := range commands {
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { all = append(all, f.Name) })
	}
	var tables strings.Builder
	shown := map[string]bool{}
	for _, group := range append(slices.Clone(flagGroups), flagGroup{"General flags", strings.Join(all, " ")}) {
		tables.WriteString("\n### " + group.title + "\n" + tableHead("flag", "meaning", "commands"))
		for name := range strings.FieldsSeq(group.flags) {
			if !shown[name] {
				tables.WriteString(flagRows(commands, name))
			}
			shown[name] = true
		}
	}
	return tables.String()
}

// flagRows has a row for each meaning that the commands give to a flag.
func flagRows(commands []*cobra.Command, name string) string {
	type meaning struct{ flag, usage string }
	var meanings []meaning
	takenBy := map[meaning][]string{}
	for _, cmd := range commands {
		f := cmd.LocalFlags().Lookup(name)
		if f == nil || f.Hidden {
			continue
		}
		value, usage := pflag.UnquoteUsage(f)
		m := meaning{"`" + strings.TrimSpace("--"+name+" "+value) + "`", usage}
		if f.Shorthand != "" {
			m.flag += ", `-" + f.Shorthand + "`"
		}
		if !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue) {
			m.usage += " (default " + f.DefValue + ")"
		}
		if takenBy[m] == nil {
			meanings = append(meanings, m)
		}
		command := cmd.Name()
		switch {
		case cmd.PersistentFlags().Lookup(name) != nil:
			command = "all"
		case !cmd.HasParent():
			command = "a run"
		}
		takenBy[m] = append(takenBy[m], command)
	}
	var rows strings.Builder
	for _, m := range meanings {
		rows.WriteString(tableRow(m.flag, m.usage, strings.Join(takenBy[m], ", ")))
	}
	return rows.String()
}
