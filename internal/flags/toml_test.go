package flags

import (
	"regexp"
	"testing"
)

func FuzzConfig(f *testing.F) {
	for _, seed := range []string{
		"data = ['a.csv']\nfee = '10bp'\ndelay = 1_0\nfrom = 2020-01-02\ncash = true", "[table]\na.b = {c = [[1]]}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		settings, err := parseConfig(document)
		for _, s := range settings {
			if err == nil && !regexp.MustCompile(`^[1-9]\d*:[1-9]\d*$`).MatchString(s.place) {
				t.Errorf("%q is at %s", s.name, s.place)
			}
		}
	})
}
