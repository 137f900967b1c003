// Command modeldocs writes the manual's page on models from the built-in catalogue.
package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
	"text/template"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
	"github.com/outcrop-dev/outcrop/internal/policy/pattern"
)

//go:embed page.md.tmpl
var page string

const claudePrefix = "anthropic.claude-"

type model struct {
	Name string
	*catalog.Model
}

// rule is a beta or a field: what holds for Claude in general, and which models differ.
type rule struct {
	Name, Handling string
	Fields         []string
	// Exceptions are models, by their handling.
	Exceptions map[string][]string
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: modeldocs FILE")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(path string) error {
	builtin := catalog.Builtin()
	var data struct {
		Claude, Others []model
		Betas, Fields  []rule
	}
	betas, fields := map[string]v1alpha1.BetaFacts{}, map[string]v1alpha1.Support{}
	for _, key := range builtin.Keys() {
		facts := builtin.Lookup(catalog.ID{Base: key})
		switch name, claude := strings.CutPrefix(key, claudePrefix); {
		case claude && !pattern.IsWild(name):
			data.Claude = append(data.Claude, model{name, facts})
			maps.Copy(betas, facts.Betas)
			maps.Copy(fields, facts.Fields)
		case !claude && key != "*":
			data.Others = append(data.Others, model{key, facts})
		}
	}
	general := builtin.Lookup(catalog.ID{Base: claudePrefix + "*"})
	describe := func(name string, handling func(*catalog.Model) string) rule {
		r := rule{Name: name, Handling: handling(general), Fields: general.Betas[name].Fields, Exceptions: map[string][]string{}}
		for _, m := range data.Claude {
			if own := handling(m.Model); own != r.Handling {
				r.Exceptions[own] = append(r.Exceptions[own], m.Name)
			}
		}
		return r
	}
	for _, name := range slices.Sorted(maps.Keys(betas)) {
		data.Betas = append(data.Betas, describe(name, func(m *catalog.Model) string { return betaHandling(m, name, general.Betas[name].Fields) }))
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		data.Fields = append(data.Fields, describe(name, func(m *catalog.Model) string { return cmp.Or(string(m.Fields[name]), "Sent") }))
	}

	var text bytes.Buffer
	t := template.Must(template.New("page").Funcs(template.FuncMap{"code": code, "levels": levels}).Parse(page))
	if err := t.Execute(&text, data); err != nil {
		return fmt.Errorf("fill in the page: %w", err)
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}

func betaHandling(m *catalog.Model, name string, usualFields []string) string {
	beta, _ := m.Beta(name)
	renamed, _ := m.Beta(beta.RenameTo)
	switch {
	case beta.Support != v1alpha1.Refused && !slices.Equal(beta.Fields, usualFields):
		return "Sent, and added for " + code(beta.Fields)
	case beta.Support != v1alpha1.Refused:
		return "Sent"
	case beta.RenameTo != "" && renamed.Support != v1alpha1.Refused:
		return "Renamed to `" + beta.RenameTo + "`"
	}
	return "Dropped"
}

func code(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return "`" + strings.Join(texts, "`, `") + "`"
}

// levels tells a model with no effort from one whose levels are unknown.
func levels(list []string) string {
	if list != nil && len(list) == 0 {
		return "no effort"
	}
	return strings.Join(list, ", ")
}
