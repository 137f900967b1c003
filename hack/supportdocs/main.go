// Command supportdocs writes the manual's support matrix from the tables of the conformance and client suites.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"text/template"

	"github.com/outcrop-dev/outcrop/test/clients"
	"github.com/outcrop-dev/outcrop/test/conformance"
)

//go:embed page.md.tmpl
var page string

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: supportdocs FILE")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(path string) error {
	var text bytes.Buffer
	functions := template.FuncMap{"cell": cell, "number": number}
	err := template.Must(template.New("page").Funcs(functions).Parse(page)).Execute(&text, map[string]any{
		"Ingresses": conformance.Ingresses, "Upstreams": conformance.Upstreams, "Scenarios": conformance.Scenarios, "Limits": conformance.Limits,
		"Families": clients.Families, "Frameworks": clients.Frameworks,
	})
	if err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}

func number(index int) int { return index + 1 }

func cell(ingress conformance.Ingress, upstream conformance.Upstream) string {
	var limits []int
	for _, scenario := range conformance.Scenarios {
		if i := conformance.LimitOf(ingress, upstream, scenario.Name); i >= 0 {
			limits = append(limits, number(i))
		}
	}
	if limits == nil {
		return "all"
	}
	slices.Sort(limits)
	return "all but " + strings.ReplaceAll(strings.Trim(fmt.Sprint(limits), "[]"), " ", ", ")
}
