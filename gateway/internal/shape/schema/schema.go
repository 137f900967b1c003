// Package schema fits a JSON Schema to the subset that a model takes. What it takes out, it says in the description,
// where the model still reads it. A schema that needs no change comes back as it is.
package schema

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Fitter fits one schema.
type Fitter struct {
	Facts *v1alpha1.SchemaFacts
	// Enforced is set if the model is held to the schema: that of a strict tool, or of the answer.
	Enforced bool

	// Lossy is set once an enforced schema allows other values than it did.
	Lossy bool
	// Copied counts the bytes of the definitions that were written out in place of references.
	Copied int

	root j.Value
	// allowance is the most for Copied, since references can multiply a schema without bound.
	allowance int
	// expanding holds the references that are being written out.
	expanding map[string]bool
}

// Restricts reports whether Fit could change anything.
func (f *Fitter) Restricts() bool {
	return f.Facts.OlderDrafts == v1alpha1.Refused || len(f.Facts.Keywords) > 0 ||
		f.Enforced && (len(f.Facts.EnforcedKeywords) > 0 || f.Facts.OpenObjects == v1alpha1.Refused)
}

// Fit takes out refused keywords, and closes objects that may not be open.
func (f *Fitter) Fit(schema j.Value) j.Value {
	if !f.Restricts() {
		return schema
	}
	f.root = schema
	return f.fit(schema)
}

func (f *Fitter) support(key string) v1alpha1.Support {
	if support := f.Facts.EnforcedKeywords[key]; f.Enforced && support != "" {
		return support
	}
	return f.Facts.Keywords[key]
}

var lookaround = regexp.MustCompile(`\(\?<?[=!]`)

// refuses lets a fact about one value, such as minItems=1, make an exception for a refused keyword. The fact
// pattern=lookaround is about the patterns that look ahead or behind.
func (f *Fitter) refuses(keyword string, value j.Value) bool {
	if keyword == "pattern" && f.support("pattern=lookaround") == v1alpha1.Refused && lookaround.MatchString(value.String()) {
		return true
	}
	if f.support(keyword) != v1alpha1.Refused {
		return false
	}
	return value.Kind() >= j.KindArray || f.support(keyword+"="+strings.Trim(value.String(), `"`)) != v1alpha1.Accepted
}

func (f *Fitter) fit(schema j.Value) j.Value {
	if schema.Kind() != j.KindObject {
		return schema
	}
	if reference := schema.Get("$ref"); reference.Exists() && f.refuses("$ref", reference) {
		return f.expand(schema)
	}
	if f.Facts.OlderDrafts == v1alpha1.Refused {
		schema = upgrade(schema)
	}
	var notes []string
	fitted := schema.MapFields(func(keyword string, value j.Value) j.Value {
		switch {
		case (keyword == "$defs" || keyword == "definitions") && f.refuses("$ref", value):
			return j.Value{}
		case !f.refuses(keyword, value):
			return mapSubschemas(keyword, value, f.fit)
		case !isAnnotation(keyword) && f.synonym(schema, keyword) == "":
			notes = append(notes, keyword+": "+value.String())
			f.Lossy = f.Lossy || f.Enforced
		}
		return j.Value{}
	})
	if choices := schema.Get("oneOf"); choices.Exists() && f.synonym(schema, "oneOf") != "" && f.refuses("oneOf", choices) {
		fitted = fitted.Set("anyOf", mapSubschemas("anyOf", choices, f.fit))
	}
	if only := schema.Get("const"); only.Exists() && f.synonym(schema, "const") != "" && f.refuses("const", only) {
		fitted = fitted.Set("enum", j.Array(only))
	}
	others := fitted.Get("additionalProperties")
	if f.Enforced && f.Facts.OpenObjects == v1alpha1.Refused && isObject(fitted) && (others.Kind() != j.KindBool || others.True()) {
		f.Lossy = f.Lossy || others.Present() || fitted.Get("properties").Len() == 0
		fitted = fitted.Set("additionalProperties", j.Bool(false))
	}
	return f.describe(fitted, strings.Join(notes, ", "))
}

// synonym is a keyword that can say the same as a refused one.
func (f *Fitter) synonym(schema j.Value, keyword string) (other string) {
	switch keyword {
	case "oneOf":
		other = "anyOf"
	case "const":
		other = "enum"
	}
	if other == "" || schema.Get(other).Exists() || f.support(other) == v1alpha1.Refused {
		return ""
	}
	return other
}

// expand writes a definition out in place of its reference. One that refers to itself is only named.
func (f *Fitter) expand(schema j.Value) j.Value {
	reference, own := schema.Get("$ref").Text(), schema.Delete("$ref")
	if f.expanding == nil {
		f.expanding, f.allowance = map[string]bool{}, 16*len(f.root.String())
	}
	var target j.Value
	if f.Copied <= f.allowance && !f.expanding[reference] && len(f.expanding) < maxDepth {
		target = resolve(f.root, reference)
	}
	if target.Kind() != j.KindObject {
		f.Lossy = true
		return f.describe(f.fit(own), "$ref: "+reference)
	}
	f.Copied += len(target.String())
	f.expanding[reference] = true
	defer delete(f.expanding, reference)
	return f.fit(overlay(target, own))
}

// maxDepth is how many references are followed, one from another.
const maxDepth = 32

// describe adds a note to a schema's description.
func (f *Fitter) describe(schema j.Value, note string) j.Value {
	if note == "" || f.support("description") == v1alpha1.Refused {
		return schema
	}
	description := schema.Get("description")
	if description.Blank() {
		return schema.Set("description", j.String("("+note+")"))
	}
	return schema.Set("description", j.Concat(description, j.String(" ("+note+")")))
}

// isAnnotation reports whether a keyword says nothing about the values that a schema allows.
func isAnnotation(keyword string) bool {
	switch keyword {
	case "$schema", "$id", "$comment", "$anchor", "$defs", "definitions", "title", "description":
		return true
	}
	return false
}

func isObject(schema j.Value) bool {
	for _, kind := range schema.Get("type").Items() {
		if kind.Text() == "object" {
			return true
		}
	}
	return schema.Type() == "object" || schema.Get("properties").Exists()
}

// mapSubschemas edits the schemas under a keyword. The names of properties, and data such as defaults, are not keywords.
func mapSubschemas(keyword string, value j.Value, edit func(j.Value) j.Value) j.Value {
	switch keyword {
	case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
		return value.MapFields(func(_ string, inner j.Value) j.Value { return edit(inner) })
	case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "anyOf", "oneOf", "allOf", "not",
		"if", "then", "else", "additionalProperties", "unevaluatedProperties", "propertyNames":
		if value.Kind() == j.KindArray {
			return value.Map(func(_ int, inner j.Value) j.Value { return edit(inner) })
		}
		return edit(value)
	}
	return value
}

// overlay is base with the fields of over, which win.
func overlay(base, over j.Value) j.Value {
	var fields []j.Member
	own := map[string]bool{}
	for name, value := range over.Fields() {
		own[name], fields = true, append(fields, j.Field(name, value))
	}
	for name, value := range base.Fields() {
		if !own[name] {
			fields = append(fields, j.Field(name, value))
		}
	}
	return j.Object(fields...)
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// resolve follows a reference within the schema. It finds nothing for any other.
func resolve(root j.Value, reference string) j.Value {
	pointer, local := strings.CutPrefix(reference, "#/")
	if !local {
		return j.Value{}
	}
	for name := range strings.SplitSeq(pointer, "/") {
		if index, err := strconv.Atoi(name); err == nil && root.Kind() == j.KindArray {
			root = root.At(index)
		} else {
			root = root.Get(pointerEscapes.Replace(name))
		}
	}
	return root
}
