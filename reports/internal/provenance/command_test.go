package provenance

import (
	"os/exec"
	"strings"
	"testing"

	"example.com/backtest/internal/testenv"
	"example.com/backtest/reports/internal/reporttest"
)

func TestAShellReadsTheCommandBack(t *testing.T) {
	arguments := []string{
		"--data", "my prices.csv", "it's", "", "$HOME", "a;b", "#1", "a#b", "{a,b}", "*", "~", "x\ny", `\`, "olmar:eps=5,bah",
	}
	out, err := exec.Command(testenv.Program(t, "sh"), "-c", commandLine(append([]string{"printf", "%s|"}, arguments...))).Output()
	reporttest.Check(t, err)
	if want := strings.Join(arguments, "|") + "|"; string(out) != want {
		t.Errorf("the shell read %q, want %q", out, want)
	}
}
