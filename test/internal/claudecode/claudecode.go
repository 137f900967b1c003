// Package claudecode runs the real Claude Code client headless, cut off from the caller's settings and credentials.
package claudecode

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// Run is one prompt.
type Run struct {
	// Bin is the folder that "hack/tools.sh claude-code" installed into.
	Bin string
	// Dir is the working directory, whose files the client may read without asking.
	Dir    string
	Model  string
	Prompt string
	// Env says where to connect and how, as NAME=value. Nothing is inherited.
	Env []string
}

// Result is the client's own account of a run.
type Result struct {
	IsError bool   `json:"is_error"`
	Turns   int    `json:"num_turns"`
	Text    string `json:"result"`
}

// Do returns an error only if the client gave no account. A refusal by the API is a Result with IsError.
func (r Run) Do(ctx context.Context) (Result, error) {
	home, err := os.MkdirTemp("", "claude-home")
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = os.RemoveAll(home) }()

	cli, err := filepath.Abs(filepath.Join(r.Bin, "claude-code/node_modules/@anthropic-ai/claude-code/cli.js"))
	if err != nil {
		return Result{}, err
	}
	cmd := exec.CommandContext(ctx, "node", cli, "-p", r.Prompt, "--model", r.Model, "--output-format", "json")
	cmd.Dir = r.Dir
	cmd.Env = append([]string{
		"PATH=/usr/bin:/bin",
		"HOME=" + home,
		"CLAUDE_CONFIG_DIR=" + filepath.Join(home, "config"),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"DISABLE_AUTOUPDATER=1",
		"DISABLE_TELEMETRY=1",
		"AWS_EC2_METADATA_DISABLED=true",
	}, r.Env...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = 5 * time.Second
	runErr := cmd.Run()

	var result Result
	if err := json.Unmarshal(stdout.Bytes(), &result); err != nil {
		return Result{}, fmt.Errorf("no result from Claude Code: %w\n%s%s", errors.Join(runErr, err), &stdout, &stderr)
	}
	return result, nil
}
