//go:build !linux

package feed

import (
	"os"

	"github.com/outcrop-dev/outcrop/internal/manifest"
)

// writers cannot tell on this system whether a program is writing a file.
type writers struct{}

func newWriters() *writers                 { return &writers{} }
func (*writers) close()                    {}
func (*writers) watch(manifest.Found)      {}
func (*writers) check(*os.File) writeState { return writerUnknown }
