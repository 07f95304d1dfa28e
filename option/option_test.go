package option_test

import (
	"fmt"

	"example.com/backtest/option"
)

func Example() {
	err := option.Invalid("DateFormat", "%q fits no {DateFormat}", "{Kind}")
	err = fmt.Errorf("prices.csv: %w", option.Errorf("%w; see {LogJSON}", err))
	fmt.Println(err)
	fmt.Println(option.WithFlags(err), option.IsInvalid(err))
	// Output:
	// prices.csv: "{Kind}" fits no DateFormat; see LogJSON
	// prices.csv: "{Kind}" fits no --date-format; see --log-json true
}
