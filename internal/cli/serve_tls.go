package cli

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/certwatcher"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

// watchCertificate follows a key pair until ctx ends. Files that are no valid pair leave the last good one in use.
func watchCertificate(ctx context.Context, certFile, keyFile string, logger *slog.Logger) (*certwatcher.CertWatcher, error) {
	ctrllog.SetLogger(logr.FromSlogHandler(logger.Handler()))
	watcher, err := certwatcher.New(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert-file and --tls-key-file: %w", err)
	}
	go func() {
		if err := watcher.Start(ctx); err != nil && ctx.Err() == nil {
			logger.Error("the TLS certificate will not be reloaded", "error", err)
		}
	}()
	return watcher, nil
}
