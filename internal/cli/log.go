package cli

import (
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/outcrop-dev/outcrop/internal/logqueue"
)

// withLog runs a server with a log that can neither stall nor kill it.
func withLog(cmd *cobra.Command, run func(*slog.Logger, *logqueue.Queue) error) error {
	// Unless the signal is taken, a write to a closed standard error ends the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	logger, queue := logqueue.Wrap(slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil)))
	slog.SetDefault(logger) // net/http writes to the standard logger
	err := run(logger, queue)
	if !queue.Flush(logqueue.ExitTimeout) {
		cmd.SilenceErrors = true // printing would block too
	}
	return err
}
