package main

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

func (d *demo) capture(ctx context.Context, stdin, program string, args ...string) (stdout, stderr string, err error) {
	var out, errOut bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = d.Environment(), strings.NewReader(stdin), &out, &errOut
	if err := cmd.Run(); err != nil {
		return "", "", fmt.Errorf("%s: %w: %s", cmd, err, &errOut)
	}
	return out.String(), errOut.String(), nil
}

func (d *demo) kubectlPath() string { return filepath.Join(d.Assets, "kubectl") }

func (d *demo) kubectl(ctx context.Context, stdin string, args ...string) error {
	stdout, _, err := d.capture(ctx, stdin, d.kubectlPath(), args...)
	if err == nil {
		say(stdout)
	}
	return err
}
