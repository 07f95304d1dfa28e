package text

import (
	"strings"
	"testing"
)

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Printable("a\x1b[2J\u202eé\n"), `a\x1b[2J\u202eé\n`},
		{Short("日本語です", 3), "日本語…"},
		{Quote("a\tb"), `"a\tb"`},
		{List(strings.Split("abcdefghij", "")), "a, b, c, d, e, f, g, h and 2 more"},
		{Count(1, "strategy"), "1 strategy"},
		{Count(1234567, "strategy"), "1,234,567 strategies"},
		{PlainCount(1234, "day"), "1234 days"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
