package main

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/outcrop-dev/outcrop/config/crd"
)

type schema = apiextensionsv1.JSONSchemaProps

func resourcesPage() (string, error) {
	names, err := fs.Glob(crd.Bases, "bases/*.yaml")
	if err != nil {
		return "", err
	}
	var links []string
	var page strings.Builder
	for _, name := range names {
		text, err := crd.Bases.ReadFile(name)
		if err != nil {
			return "", err
		}
		var definition apiextensionsv1.CustomResourceDefinition
		if err := yaml.Unmarshal(text, &definition); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		kind, version := definition.Spec.Names.Kind, definition.Spec.Versions[0]
		root := version.Schema.OpenAPIV3Schema
		links = append(links, fmt.Sprintf("[%s](#%s)", kind, strings.ToLower(kind)))
		fmt.Fprintf(&page, "\n## %s\n\n`%s/%s`. %s\n", kind, definition.Spec.Group, version.Name, cell(root.Description))
		for _, rule := range root.XValidations {
			fmt.Fprintf(&page, "\nRule: %s.\n", cell(rule.Message))
		}
		for _, part := range []string{"spec", "status"} {
			page.WriteString("\n| Field | Type | Default | Limits | Description |\n|---|---|---|---|---|\n")
			writeField(&page, part, root.Properties[part], slices.Contains(root.Required, part))
		}
	}
	return "# Resource reference\n\nEvery field of " + strings.Join(links, ", ") + ".\n" +
		"`[]` stands for an item of a list, and `*` for a key of a map. A rule is given as the message with which it refuses an object.\n" +
		"[Resources](../resources.md) explains how the kinds work together.\n" + page.String(), nil
}

// writeField writes one row, and then those of the fields within.
func writeField(page *strings.Builder, path string, s schema, required bool) {
	bounds, defaultValue := limits(s), ""
	if required {
		bounds = slices.Insert(bounds, 0, "required")
	}
	if s.Default != nil {
		defaultValue = code(string(s.Default.Raw))
	}
	inner, innerPath := s, path
	for next, suffix := element(inner); next != nil; next, suffix = element(inner) {
		inner, innerPath = *next, innerPath+suffix
		for _, limit := range limits(inner) {
			bounds = append(bounds, "each: "+limit)
		}
	}
	fmt.Fprintf(page, "| %s | %s | %s | %s | %s |\n", code(path), typeOf(s), defaultValue, strings.Join(bounds, "<br>"), cell(s.Description))
	for _, name := range slices.Sorted(maps.Keys(inner.Properties)) {
		writeField(page, innerPath+"."+name, inner.Properties[name], slices.Contains(inner.Required, name))
	}
}

// element is what a list or a map holds, and how a path leads to it.
func element(s schema) (*schema, string) {
	switch {
	case s.Items != nil:
		return s.Items.Schema, "[]"
	case s.AdditionalProperties != nil:
		return s.AdditionalProperties.Schema, ".*"
	}
	return nil, ""
}

func typeOf(s schema) string {
	switch inner, _ := element(s); {
	case inner != nil && s.Type == "array":
		return "list of " + typeOf(*inner)
	case inner != nil:
		return "map of " + typeOf(*inner)
	case s.XIntOrString:
		return "integer or string"
	case s.Type == "string" && s.Format != "":
		return s.Format
	}
	return s.Type
}

func limits(s schema) []string {
	found := slices.Concat(between(s.Minimum, s.Maximum, ""), between(s.MinLength, s.MaxLength, "length "),
		between(s.MinItems, s.MaxItems, "items: "), between(s.MinProperties, s.MaxProperties, "entries: "))
	if len(s.Enum) > 0 {
		values := make([]string, len(s.Enum))
		for i, value := range s.Enum {
			values[i] = code(strings.Trim(string(value.Raw), `"`))
		}
		found = append(found, "one of "+strings.Join(values, ", "))
	}
	if s.Pattern != "" {
		found = append(found, "matches "+code(s.Pattern))
	}
	if len(s.XListMapKeys) > 0 {
		found = append(found, "unique by "+code(strings.Join(s.XListMapKeys, ", ")))
	} else if s.XListType != nil && *s.XListType == "set" {
		found = append(found, "no duplicates")
	}
	for _, rule := range s.XValidations {
		if rule.Message == "" {
			found = append(found, "rule: "+code(rule.Rule))
		} else {
			found = append(found, "rule: "+cell(rule.Message))
		}
	}
	return found
}

func between[N int64 | float64](least, most *N, what string) []string {
	number := func(n *N) string { return strconv.FormatFloat(float64(*n), 'f', -1, 64) }
	switch {
	case least != nil && most != nil:
		return []string{what + number(least) + " to " + number(most)}
	case least != nil:
		return []string{what + "at least " + number(least)}
	case most != nil:
		return []string{what + "at most " + number(most)}
	}
	return nil
}

var markup = strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`)

// cell makes plain text fit in a Markdown table.
func cell(text string) string { return markup.Replace(strings.Join(strings.Fields(text), " ")) }

func code(text string) string { return "`" + strings.ReplaceAll(text, "|", `\|`) + "`" }
