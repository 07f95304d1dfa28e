package external

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/internal/testenv"
	"example.com/backtest/strategies"
)

func entryOf(d strategies.Definition) engine.Entry {
	return strategies.Spec{Label: d.Name, Definition: &d}.Entry()
}

func FuzzAnswer(f *testing.F) {
	for _, seed := range []string{"[0.3333,0.3333,0.3333]", " null ", "[1,-1e-12,0]\r", "[null,1,0]", "[1e999,0,0]", `{"a":1}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, answer []byte) {
		weights, err := parseAnswer(answer, 3, false)
		if err != nil || string(bytes.TrimSpace(answer)) == "null" {
			return
		}
		if len(weights) != 3 || floats.Min(weights) < 0 || !(math.Abs(floats.Sum(weights)-1) < 1e-15) {
			t.Errorf("%q gives %v", answer, weights)
		}
	})
}

func TestProgramSeesOnlyWhatHasHappened(t *testing.T) {
	day := func(d int) time.Time { return time.Date(2024, 1, d, 0, 0, 0, 0, time.UTC) }
	m, err := data.NewMarket(data.Values{
		Assets: []string{`"A"`, "B"}, Times: []time.Time{day(1), day(2), day(3)}, Kind: data.Prices,
		Cells: []float64{100, math.NaN(), 150, 10, 120, 20},
	}, 0)
	if err != nil {
		t.Fatal(err)
	}
	heard := filepath.Join(t.TempDir(), "heard")
	script := `read -r a; echo [1]; read -r b; printf '%s\n' "$a" "$b" >"$0"; echo null`
	program := Program{"exec", []string{testenv.Program(t, "sh"), "-c", script, heard}, time.Minute}
	if _, err := hindsight.Run(t.Context(), m, []engine.Entry{entryOf(program.Plain(t.Context()))}, hindsight.Options{}); err != nil {
		t.Fatal(err)
	}
	const want = `{"period":0,"date":"2024-01-01","assets":["\"A\""],"relatives":null,"held":[0]}
{"period":1,"date":"2024-01-02","assets":["\"A\"","B"],"relatives":[1.5,1],"held":[1,0]}
`
	if got, err := os.ReadFile(heard); string(got) != want {
		t.Errorf("it heard %s, %v", got, err)
	}
}

func FuzzParameter(f *testing.F) {
	for _, seed := range []string{"3", "1.0", ".5", "1e999", "0x10", "nan", "true", `a"b`, "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if value := jsonValue(text); !json.Valid(value) {
			t.Errorf("%q gives %s", text, value)
		}
	})
}

func ExampleWeights() {
	market := &data.Market{Assets: []string{"A", "B"}, Relatives: []float64{2, 1, 1.5, 1, 1, 0.5}}
	entry := entryOf(Weights("mine", []data.WeightsRow{{Close: 1, Weights: []float64{0.5, 0.5}}}))
	result, err := hindsight.Run(context.Background(), market, []engine.Entry{entry}, hindsight.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", result.Outcomes[0].Growth)
	// Output: [1.00 1.25 0.80]
}
