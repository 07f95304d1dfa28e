package metrics

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestTheManualDefinesEveryMetric(t *testing.T) {
	manual, err := os.ReadFile("../docs/metrics.md")
	if err != nil {
		t.Fatal(err)
	}
	table := "| column | shown as | definition |\n| --- | --- | --- |\n"
	for _, m := range slices.Concat(Catalogue(), Impact(), Leverage()) {
		table += fmt.Sprintf("| `%s` | %s | %s |\n", m.Name, m.Title, m.Definition)
	}
	if !strings.Contains(string(manual), table+"\n") {
		t.Errorf("docs/metrics.md should hold this table:\n%s", table)
	}
}
