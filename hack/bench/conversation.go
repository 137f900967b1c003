package main

import (
	"fmt"
	"math/rand"
	"strings"
)

// conversation is a workload's content, which each dialect writes in its own way.
type conversation struct {
	prompt string
	system []string
	tools  []tool
	calls  []call
	stream bool
}

type tool struct {
	name, description string
	schema            schema
}

type schema struct {
	Description string            `json:"description,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
	Type        string            `json:"type"`
}

// call is an assistant's turn that ends in a tool call, and the tool's result.
type call struct {
	id, name, thinking, text, result string
	input                            map[string]string
}

var (
	signature = strings.Repeat("c2ln", 64)
	words     = strings.Fields(`the request handler returns an error when context is done and file path func return err nil if for range struct string config := != { } ( ) "name" value test should read write line <tag> && 1024 naïve update package import`)
)

// conversation is the same on every run.
func (w workload) conversation() conversation {
	random := rand.New(rand.NewSource(1))
	// prose is like source code, with quotes, newlines, <, & and some non-ASCII.
	prose := func(size int) string {
		var b strings.Builder
		for b.Len() < size {
			b.WriteString(words[random.Intn(len(words))])
			if random.Intn(10) == 0 {
				b.WriteString("\n\t")
			} else {
				b.WriteByte(' ')
			}
		}
		return b.String()
	}
	c := conversation{prompt: fmt.Sprintf(directive, w.deltas, w.delayMS) + " " + prose(780), stream: w.stream}
	if w.toolCalls == 0 {
		return c
	}
	for i := range 25 {
		input := schema{Type: "object", Properties: map[string]schema{}, Required: []string{"arg0"}}
		for j := range 5 {
			input.Properties[fmt.Sprint("arg", j)] = schema{Type: "string", Description: prose(80)}
		}
		c.tools = append(c.tools, tool{fmt.Sprint("tool_", i), prose(1000), input})
	}
	for i := range w.toolCalls {
		c.calls = append(c.calls, call{
			id: fmt.Sprintf("toolu_%024d", i), name: c.tools[i%len(c.tools)].name,
			result: prose(w.resultBytes), thinking: prose(200), text: prose(120), input: map[string]string{"arg0": prose(60)},
		})
	}
	c.system = []string{prose(100), prose(12000)}
	return c
}
