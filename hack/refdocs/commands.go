package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

func commandsPage(root *cobra.Command) string {
	var index, sections strings.Builder
	var describe func(*cobra.Command)
	describe = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			if !cmd.IsAvailableCommand() {
				continue
			}
			path := cmd.CommandPath()
			fmt.Fprintf(&index, "| [`%s`](#%s) | %s |\n", path, strings.ReplaceAll(path, " ", "-"), cell(cmd.Short))
			// Help is laid out for a terminal, so it stays preformatted.
			fmt.Fprintf(&sections, "\n## %s\n\n```text\n%s\n\nUsage:\n  %s\n", path, strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short)), cmd.UseLine())
			if cmd.HasAvailableLocalFlags() {
				fmt.Fprintf(&sections, "\nFlags:\n%s", cmd.LocalFlags().FlagUsages())
			}
			fmt.Fprintf(&sections, "```\n\n```sh\n%s\n```\n", strings.TrimSpace(strings.ReplaceAll(cmd.Example, "\n  ", "\n")))
			describe(cmd)
		}
	}
	describe(root)
	return "# Command reference\n\n| Command | Does |\n|---|---|\n" + index.String() + sections.String()
}
