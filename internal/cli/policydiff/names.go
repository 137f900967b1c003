package policydiff

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/internal/policy"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// modelNames are the names to compare: each is served by at least one side.
func (p *pair) modelNames(wanted []string) []string {
	known := catalog.Builtin().Names()
	for _, profile := range slices.Concat(p.before.profiles(), p.after.profiles()) {
		for _, model := range profile.Models {
			known = append(known, standIn(model))
		}
	}
	var spellings [][]string
	for _, model := range known {
		ways := []string{strings.TrimPrefix(model, "anthropic."), model}
		for _, prefix := range [...]string{"us", "eu", "apac", "jp", "au", "us-gov", "global"} {
			ways = append(ways, prefix+"."+model)
		}
		spellings = append(spellings, ways)
	}
	names := slices.Concat(namesOf(p.before.table, spellings), namesOf(p.after.table, spellings))
	if len(wanted) > 0 {
		names = slices.DeleteFunc(names, func(name string) bool {
			return !slices.ContainsFunc(wanted, func(pattern string) bool { return strings.HasSuffix(pattern, "*") && matches(pattern, name) })
		})
		for _, name := range wanted {
			if !strings.HasSuffix(name, "*") {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !p.before.serves(name) && !p.after.serves(name) })
}

func (s *side) profiles() []policy.Profile {
	profiles := slices.Clone(s.table.Snapshot.Profiles)
	for _, tenant := range s.table.TenantProfiles {
		profiles = append(profiles, tenant...)
	}
	return profiles
}

// namesOf is a table's exact names, and for each pattern one spelling of each known model that it takes.
func namesOf(table *policy.Table, spellings [][]string) (names []string) {
	for _, route := range table.Routes {
		for _, model := range route.Spec.Models {
			pattern, count := string(model), len(names)
			takes := func(name string) bool { return matches(pattern, name) && table.Route(name).Name == route.Name }
			if strings.HasSuffix(pattern, "*") {
				for _, ways := range spellings {
					if i := slices.IndexFunc(ways, takes); i >= 0 {
						names = append(names, ways[i])
					}
				}
			}
			if len(names) == count {
				names = append(names, standIn(pattern))
			}
		}
	}
	return names
}

// standIn is an exact name itself, or a name that a pattern takes.
func standIn(pattern string) string {
	if prefix, wild := strings.CutSuffix(pattern, "*"); wild {
		return prefix + "example"
	}
	return pattern
}

func matches(pattern, name string) bool {
	if prefix, wild := strings.CutSuffix(pattern, "*"); wild && len(name) >= len(prefix) {
		return strings.EqualFold(prefix, name[:len(prefix)])
	}
	return strings.EqualFold(pattern, name)
}
