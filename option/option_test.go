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

func ExampleForFile() {
	err := option.Errorf("give {Column} with one of A, B, or {Kind} %s, or a later {From}", "percent")
	fmt.Println(option.Advised(err))
	fmt.Println(option.ForFile(err, "5%.csv", []string{"column", "kind"}))
	// Output:
	// Column
	// give 5%.csv:column=... with one of A, B, or 5%.csv:kind=percent, or a later --from
}
