package converse

import "github.com/outcrop-dev/outcrop/gateway/internal/hub"

// Passes implements hub.PassingWriter.
func (*writer) Passes(hub.Event) bool { return true }
