package external

import (
	"encoding/json"
	"strconv"

	"example.com/backtest/engine"
	"example.com/backtest/strategies"
)

const ownSummary = "a strategy of your own"

// define declares a strategy that takes any parameters, and is given them as a JSON object.
func define(name string, start func(u *engine.Universe, parameters json.RawMessage) (engine.Strategy, error)) strategies.Definition {
	return strategies.Definition{
		Name: name, Summary: ownSummary, TakesAnyParameters: true,
		New: func(u *engine.Universe, s strategies.Settings) (engine.Strategy, error) {
			parameters := map[string]json.RawMessage{}
			for key, text := range s.All() {
				parameters[key] = jsonValue(text)
			}
			encoded, err := json.Marshal(parameters)
			if err != nil {
				return nil, err
			}
			return start(u, encoded)
		},
	}
}

// jsonValue makes numbers, true and false of what reads as those, and a string of anything else.
func jsonValue(text string) json.RawMessage {
	x, err := strconv.ParseFloat(text, 64)
	number, notFinite := json.Marshal(x)
	switch isNumber := err == nil && notFinite == nil; {
	case text == "true" || text == "false" || isNumber && json.Valid([]byte(text)): // 1.0 stays apart from 1
		return []byte(text)
	case isNumber:
		return number
	}
	quoted, _ := json.Marshal(text) // strings always encode
	return quoted
}
