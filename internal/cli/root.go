// Package cli is the outcrop command line.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// Main runs the command that the process was started with, and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks for a drain. Handing signals back to the runtime lets a second one kill.
	context.AfterFunc(ctx, stop)
	if err := newRootCommand().ExecuteContext(ctx); err != nil {
		return 1
	}
	return 0
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "outcrop",
		Short: "A gateway between LLM clients and Amazon Bedrock, and its Kubernetes operator",
		Example: `  # Make a key, and run a gateway from a folder of resources
  outcrop key new laptop > policy/laptop.yaml
  outcrop serve -f policy/`,
		Version:      currentVersion(),
		SilenceUsage: true,
	}
	root.SetVersionTemplate("outcrop {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(newServeCommand(), newRenderCommand(), newProbeCommand(), newOperatorCommand(), newSimulateCommand(), newKeyCommand(), newVersionCommand())
	return root
}
