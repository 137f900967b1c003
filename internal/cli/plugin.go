package cli

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
)

// The names under which kubectl looks for a plugin, and for the program that completes its arguments.
const (
	pluginName         = "kubectl-outcrop"
	completionHookName = "kubectl_complete-outcrop"
)

// Command is the command line as the program of that name presents it, ready to run with those arguments.
func Command(program string, args ...string) *cobra.Command {
	root := newRootCommand()
	switch strings.TrimSuffix(filepath.Base(program), ".exe") {
	case completionHookName:
		if len(args) == 0 {
			args = []string{""}
		}
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	case pluginName:
		presentAsPlugin(root)
	}
	// Given nil, cobra would read the process's own arguments.
	root.SetArgs(append([]string{}, args...))
	return root
}

func presentAsPlugin(root *cobra.Command) {
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl outcrop"}
	var names []string
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			// Its scripts are for a command named outcrop. kubectl completes a plugin through the hook.
			defer root.RemoveCommand(cmd)
		}
		names = append(names, cmd.Name())
	}
	root.CompletionOptions.DisableDefaultCmd = true
	invocation := regexp.MustCompile(`\boutcrop (` + strings.Join(names, "|") + `)\b`)
	walk(root, func(cmd *cobra.Command) {
		cmd.Long = invocation.ReplaceAllString(cmd.Long, "kubectl $0")
		cmd.Example = invocation.ReplaceAllString(cmd.Example, "kubectl $0")
	})
}
