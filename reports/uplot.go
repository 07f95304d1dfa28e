package reports

import (
	"errors"
	"io"

	// Only for its copy of the chart library uPlot, which so arrives as a pinned and checksummed module
	// instead of being committed here.
	"github.com/tsenart/vegeta/v12/lib/plot"
)

// copyUPlot writes uPlot.min.js or uPlot.min.css.
func copyUPlot(out io.Writer, name string) error {
	file, err := plot.Assets.Open(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, file)
	return errors.Join(err, file.Close())
}
