package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/backtest/internal/flags"
	"example.com/backtest/internal/testenv"
	"example.com/backtest/strategies"
)

// uses holds what follows a flag on a command line: its value, and whatever else that needs. In it, ? stands for each
// of the flag's named values. A key of "command flag" comes before one of the flag alone.
var uses = map[string][]string{
	"against": {"crp"}, "asset-column": {"asset --data long.csv", "none"},
	"assets": {"SYN1,SYN2"}, "aum": {"1e6 --impact 1 --data long.csv"},
	"band": {"1%"}, "benchmark": {"SYN1"}, "benchmark-data": {"in.csv:column=SYN2"}, "capital": {"1000"}, "cash": {""},
	"column": {"close --data long.csv", "all"}, "config": {"study.toml"}, "data": {"in.csv"},
	"date-column": {"date", "none --data bare.csv"},
	"date-format": {"?"}, "decimal": {"? --data whole.csv"}, "delay": {"1"}, "delist-after": {"2"}, "delisting-return": {"-30%"},
	"dividends": {"? --data dividends.csv"}, "due": {"--delay 1"}, "encoding": {"gbk"}, "exclude": {"SYN1"}, "exec": {"'sh null.sh'"},
	"exec-timeout": {"5s"}, "expanding": {"--train 10"}, "fee": {"1bp", "0.1%", "0.001"},
	"fees": {"fees.csv"}, "force": {""}, "format": {"?"},
	"from": {"2020-01-06"}, "groups": {"groups.csv"}, "holdings": {"held.csv --capital -1"}, "horizons": {"5,10"},
	"impact": {"1 --aum 1e6 --data long.csv"}, "jobs": {"1"}, "kind": {"? --data small.csv"}, "limits": {"limits.csv"}, "log-json": {""},
	"lot": {"10 --capital 1e5"}, "max-turnover": {"5%"}, "max-weight": {"50%"}, "members": {"members.csv"}, "method": {"?"},
	"min-trade": {"10 --capital 1e5"}, "missing": {"none"}, "model": {"?"}, "no-validate": {""}, "out": {"elsewhere"}, "periods": {"5"},
	"periods-per-year": {"12"}, "program": {"'mine=sh null.sh'"}, "quiet": {""}, "rank-by": {"?"}, "rebalance": {"?", "5"},
	"risk-free": {
		"2%", "rates.csv:unit=fraction", "rates.csv:unit=percent", "rates.csv:unit=bp",
		"rates.csv:unit=period-fraction", "rates.csv:unit=period-percent",
	},
	"save-weights": {""}, "score-from": {"2020-01-08"}, "seed": {"7"}, "seeds": {"2"},
	"shard": {"1/2"}, "sheet": {"1"}, "steps": {"10 --method sgd"},
	"strategies": {"eg"}, "switches": {"1"}, "test": {"10"}, "to": {"2020-02-20"},
	"traded": {"volume*close --data long.csv"}, "train": {"10", "2w", "1m", "10d"},
	"verbose": {""}, "volumes": {"in.csv --impact 1 --aum 1"}, "weights": {"mine.csv"}, "where": {"asset=SYN1 --data long.csv"},
	"window": {"early=2020-01..2020-01"}, "with-volumes": {""},

	"long": {"150%", "1.5", "0 --short 1"}, "short": {"30% --long 130%"}, "margin-spread": {"1% --long 2"},
	"borrow-fee": {"50bp --short 30%", "borrow.csv --short 30%"},

	"tune": {"30% -s eg:eta=1/2", "2020-01-20 -s eg:eta=1/2"}, "draw": {"crp,bcrp"},

	"signal": {"in.csv", "s=in.csv:lag=1:max-age=2:dated=period-end"}, "factors": {"in.csv"},
	"write-signal": {"scores.csv"}, "ic": {"-0.1 --write-signal scores.csv"}, "ic-horizon": {"5 --write-signal scores.csv"},

	"generate assets": {"2"}, "generate kind": {"?"}, "regret switches": {"1 --model leaders"},
}

// defaults are the flags that a command needs, each unless the use has it or one of its stand-ins.
var defaults = map[string][][]string{
	"backtest": {{"--data in.csv"}, {"-s crp", "--strategies"}},
	"compare":  {{"--data in.csv"}, {"-s crp,bah", "--strategies"}},
	"sweep":    {{"--data in.csv"}, {"-s eg:eta=1/2", "--strategies"}},
	"next":     {{"--data in.csv"}, {"-s crp", "--strategies", "--weights", "--exec"}},
	"solve":    {{"--data in.csv"}},
	"inspect":  {{"--data in.csv"}},
	"merge":    {{"shard"}},
	"regret":   {{"--seeds 1"}, {"--horizons 10"}},
	"generate": {{"--periods 5"}},
}

func withFilesForEveryFlag(t *testing.T) workspace {
	w := newWorkspace(t)
	generate := func(flags string) string {
		return w.run(strings.Fields("generate --assets 3 --periods 40 " + flags)...)
	}
	for name, contents := range map[string]string{
		"in.csv": generate(""), "long.csv": generate("--with-volumes"), "bare.csv": "A,B\n10,20\n11,21\n12,20\n",
		"whole.csv":     "date;A;B\n2020-01-02;10;20\n2020-01-03;11;21\n",
		"small.csv":     "date,A,B\n2020-01-02,50,60\n2020-01-03,51,59\n",
		"dividends.csv": "date,close,dividend\n2020-01-02,10,0\n2020-01-03,11,1\n",
		"study.toml":    "quiet = true\n", "null.sh": "while read -r line; do echo null; done\n", "mine.csv": "date,SYN1\n2020-01-02,1\n",
		"fees.csv": "asset,fee\nSYN1,1bp\n", "groups.csv": "asset,group\nSYN1,one\n", "limits.csv": "name,min,max\nSYN1,10%,\n",
		"borrow.csv": "asset,rate\nSYN1,2%\n",
		"held.csv":   "asset,shares\nSYN1,5\n", "members.csv": "asset,from,to\nSYN1,2020-01-01,\n",
		"rates.csv": regexp.MustCompile(`(?m)^(20[^,]*),.*$`).ReplaceAllString("date,rate\n"+strings.SplitN(generate(""), "\n", 2)[1],
			"$1,0.0001"),
	} {
		w.write(name, contents)
	}
	w.run("sweep", "--data", "in.csv", "-s", "eg:eta=1/2", "--shard", "1/1", "--out", "shard")
	return w
}

// commandLines returns one for each use of a flag, and each of its named values.
func commandLines(cmd *cobra.Command, flag *pflag.Flag) (lines []string) {
	all, special := uses[cmd.Name()+" "+flag.Name]
	if !special {
		all = uses[flag.Name]
	}
	for _, use := range all {
		values := []string{""}
		if strings.Contains(use, "?") {
			values = flag.Annotations[flags.ChoicesKey]
		}
		for _, value := range values {
			line := fmt.Sprintf("%s --%s %s ", cmd.CommandPath(), flag.Name, strings.ReplaceAll(use, "?", value))
			for _, needed := range defaults[cmd.Name()] {
				isInLine := func(given string) bool { return strings.Contains(line, " "+strings.Fields(given)[0]+" ") }
				if !slices.ContainsFunc(needed, isInLine) {
					line += needed[0] + " "
				}
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func TestEveryFlagWorksWithEachNamedValue(t *testing.T) {
	testenv.Program(t, "sh")
	w, root := withFilesForEveryFlag(t), (&app{catalogue: strategies.Builtin()}).commands()
	known := []string{"help", "version"}
	for _, cmd := range append(root.Commands(), root) {
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			known = append(known, flag.Name)
			lines := commandLines(cmd, flag)
			if len(lines) < max(len(flag.Annotations[flags.ChoicesKey]), 1) {
				t.Errorf("this test does not know how to use --%s of %s, with each named value", flag.Name, cmd.Name())
			}
			for _, line := range lines {
				args, _ := shellquote.Split(line)
				if _, stderr, err := w.try(args[1:]...); err != nil {
					t.Errorf("%s: %s", line, stderr)
				}
			}
		})
	}
	pages, _ := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md")) // the pattern is valid
	for _, page := range pages {
		for _, match := range regexp.MustCompile("`--([a-z-]+)").FindAllStringSubmatch(w.read(page), -1) {
			if !slices.Contains(known, match[1]) {
				t.Errorf("%s documents --%s, which no command has", filepath.Base(page), match[1])
			}
		}
	}
}
