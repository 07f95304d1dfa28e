package main

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"
)

// completeSpecs completes the last name, parameter or value in a list of specs.
func (a *app) completeSpecs(_ *cobra.Command, _ []string, typed string) (matches []cobra.Completion, _ cobra.ShellCompDirective) {
	outer := typed // without the experts of the strategies that are complete
	for experts := regexp.MustCompile(`\([^()]*\)`); experts.MatchString(outer); {
		outer = experts.ReplaceAllString(outer, "")
	}
	spec := outer[strings.LastIndexAny(outer, ",(")+1:]
	last := spec[strings.LastIndex(spec, ":")+1:]
	offer := func(word, meaning string) {
		if strings.HasPrefix(word, strings.ToLower(last)) && strings.HasSuffix(typed, last) {
			matches = append(matches, cobra.CompletionWithDesc(strings.TrimSuffix(typed, last)+word, meaning))
		}
	}
	name, _, hasParameters := strings.Cut(spec, ":")
	if !hasParameters {
		for _, d := range a.catalogue.Definitions() {
			offer(d.Name, d.Summary)
		}
		for _, group := range a.catalogue.Groups() {
			offer(group, "a group of strategies")
		}
	} else if d, found := a.catalogue.Find(name); found {
		for _, p := range d.Parameters {
			switch {
			case strings.HasPrefix(last, p.Name+"="):
				for _, choice := range p.Choices {
					offer(p.Name+"="+choice, p.Meaning)
				}
			case !strings.Contains(spec, ":"+p.Name+"="):
				offer(p.Name+"=", p.Meaning)
			}
		}
	}
	return matches, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
