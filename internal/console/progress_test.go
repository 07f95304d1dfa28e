package console

import (
	"strings"
	"testing"
)

func TestProgressEstimatesTheTimeLeft(t *testing.T) {
	if line := progressLine([]float64{0.2, 0.21, 0.22, 0.23, 0.25}); !strings.HasSuffix(line, "25%  about 15s left") {
		t.Error(line)
	}
}
