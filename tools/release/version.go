package main

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	semanticVersion = regexp.MustCompile(`^v(\d+\.\d+\.\d+)-?([\w.-]*)(?:\+([\w.-]+))?$`)
	numberedStage   = regexp.MustCompile(`^(alpha|beta|rc|dev|a|b)[._-]?(\d*)$`)
	separators      = regexp.MustCompile(`[\W_]+`)
)

// pythonVersion writes a semantic version as PEP 440 does, so that a pre-release sorts before its release:
// v1.2.3-rc1 is 1.2.3rc1. A pre-release that PEP 440 has no word for is a development release with a local label.
func pythonVersion(version string) string {
	parts := semanticVersion.FindStringSubmatch(strings.ToLower(version))
	public, stage, local := parts[1], parts[2], parts[3]
	if numbered := numberedStage.FindStringSubmatch(stage); numbered != nil {
		word := cmp.Or(map[string]string{"alpha": "a", "beta": "b", "dev": ".dev"}[numbered[1]], numbered[1])
		public += word + cmp.Or(numbered[2], "0")
	} else if stage != "" {
		public, local = public+".dev0", stage+"."+local
	}
	return strings.TrimSuffix(public+"+"+strings.Trim(separators.ReplaceAllString(local, "."), "."), "+")
}
