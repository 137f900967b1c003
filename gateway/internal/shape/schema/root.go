package schema

import (
	"slices"
	"strconv"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

var combinators = [...]string{"allOf", "anyOf", "oneOf"}

var quantifiers = map[string]string{"anyOf": "at least one", "oneOf": "exactly one"}

// FitRoot makes a tool's schema say that its input is an object, and where the model demands it, only one object.
func (f *Fitter) FitRoot(schema j.Value) j.Value {
	if schema.Kind() != j.KindObject {
		return schema
	}
	f.root = schema
	for range maxDepth {
		if schema.Type() == "object" {
			break
		}
		target := resolve(f.root, schema.Get("$ref").Text())
		if target.Kind() != j.KindObject {
			break
		}
		f.Copied += len(target.String())
		schema = overlay(target, schema.Delete("$ref"))
	}
	if f.Facts.RootCombinators == v1alpha1.Refused && slices.ContainsFunc(combinators[:], func(name string) bool { return schema.Get(name).Exists() }) {
		schema = f.flatten(schema)
	}
	if kind := schema.Get("type"); !kind.Present() || kind.Kind() == j.KindArray && isObject(schema) {
		schema = schema.Set("type", j.String("object"))
	}
	return schema
}

// merger gathers the properties of a schema's branches.
type merger struct {
	root  j.Value
	names []string
	// forms holds each property's different schemas, and seen their text.
	forms map[string][]j.Value
	seen  map[[2]string]bool
	// followed holds the references that were read, each only once.
	followed map[string]bool
	notes    []string
}

// maxFollowed bounds the work for a schema of very many references.
const maxFollowed = 1024

// flatten makes one object that has every property of every branch, and requires what all of them require.
func (f *Fitter) flatten(schema j.Value) j.Value {
	m := merger{root: f.root, forms: map[string][]j.Value{}, seen: map[[2]string]bool{}, followed: map[string]bool{}}
	required := m.add(schema, 0)
	properties := make([]j.Member, len(m.names))
	for i, name := range m.names {
		form := m.forms[name][0]
		if len(m.forms[name]) > 1 {
			form = j.Object(j.Field("anyOf", j.Array(m.forms[name]...)))
		}
		properties[i] = j.Field(name, form)
	}
	flat := schema.Delete(combinators[:]...).Set("type", j.String("object")).Set("properties", j.Object(properties...))
	flat = keepTargets(flat.Set("required", j.Strings(required).OmitEmpty()), schema)
	f.Lossy = f.Lossy || f.Enforced && len(m.notes) > 0
	return f.describe(flat, strings.Join(m.notes, "; "))
}

// add takes in a branch, and returns the properties that it requires.
func (m *merger) add(branch j.Value, depth int) (required []string) {
	if reference := branch.Get("$ref").Text(); reference != "" && !m.followed[reference] && depth < maxDepth && len(m.followed) < maxFollowed {
		m.followed[reference] = true
		required = m.add(resolve(m.root, reference), depth+1)
	}
	for name, form := range branch.Get("properties").Fields() {
		key := [2]string{name, form.String()}
		if m.seen[key] {
			continue
		}
		if m.forms[name] == nil {
			m.names = append(m.names, name)
		}
		m.seen[key], m.forms[name] = true, append(m.forms[name], form)
	}
	for _, name := range branch.Get("required").Items() {
		required = append(required, name.Text())
	}
	for _, part := range branch.Get("allOf").Items() {
		required = append(required, m.add(part, depth+1)...)
	}
	for _, keyword := range combinators[1:] {
		required = append(required, m.addChoices(keyword, branch.Get(keyword), depth)...)
	}
	listed := map[string]bool{}
	return slices.DeleteFunc(required, func(name string) bool {
		repeated := listed[name]
		listed[name] = true
		return repeated
	})
}

// addChoices returns what every choice requires, and notes what each one does.
func (m *merger) addChoices(keyword string, choices j.Value, depth int) (common []string) {
	counts := map[string]int{}
	var sets []string
	for i, choice := range choices.Items() {
		required := m.add(choice, depth+1)
		if i == 0 {
			common = required
		}
		for _, name := range required {
			counts[name]++
		}
		sets = append(sets, strings.TrimSpace("{"+strings.Join(required, ", ")+"} "+choice.Get("description").Text()))
	}
	if len(sets) > 1 && depth < 2 {
		m.notes = append(m.notes, quantifiers[keyword]+" of these sets of properties is required: "+strings.Join(sets, " or "))
	}
	return slices.DeleteFunc(common, func(name string) bool { return counts[name] < len(sets) })
}

// keepTargets makes definitions of the branches that references point into, such as #/anyOf/0/properties/id.
func keepTargets(flat, original j.Value) j.Value {
	var kept []j.Member
	known := map[string]bool{}
	var repoint func(j.Value) j.Value
	repoint = func(schema j.Value) j.Value {
		return schema.MapFields(func(keyword string, value j.Value) j.Value {
			parts := strings.SplitN(value.Text(), "/", 4)
			if keyword != "$ref" || len(parts) < 3 || parts[0] != "#" || !slices.Contains(combinators[:], parts[1]) {
				return mapSubschemas(keyword, value, repoint)
			}
			index, err := strconv.Atoi(parts[2])
			if err != nil || index < 0 {
				return value
			}
			name := "root_" + parts[1] + "_" + strconv.Itoa(index)
			if !known[name] {
				known[name] = true
				branch := repoint(original.Get(parts[1]).At(index))
				kept = append(kept, j.Field(name, branch))
			}
			return j.String(strings.Join(append([]string{"#", "$defs", name}, parts[3:]...), "/"))
		})
	}
	if flat = repoint(flat); kept == nil {
		return flat
	}
	return flat.Set("$defs", overlay(j.Object(kept...), flat.Get("$defs")))
}
