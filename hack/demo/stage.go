package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// patience is for a busy machine. No step needs nearly as long.
const patience = time.Minute

// stage is the demo's processes and their scratch folder.
type stage struct {
	outcrop, assets, dir, kubeconfig string
	cluster                          client.Client
	// stops end what was started, and run in reverse.
	stops []func() error
}

func newStage() (*stage, error) {
	s := &stage{outcrop: os.Getenv("OUTCROP"), assets: os.Getenv("KUBEBUILDER_ASSETS")}
	if s.outcrop == "" || s.assets == "" {
		return nil, errors.New(`OUTCROP and KUBEBUILDER_ASSETS must be set; run "make demo"`)
	}
	var err error
	s.dir, err = os.MkdirTemp("", "outcrop-demo-")
	s.kubeconfig = filepath.Join(s.dir, "kubeconfig")
	return s, err
}

func (s *stage) close() (err error) {
	for _, stop := range slices.Backward(s.stops) {
		err = errors.Join(err, stop())
	}
	return err
}

// environment keeps the user's own cluster and AWS account out of reach.
func (s *stage) environment() []string {
	return []string{
		"HOME=" + s.dir, "KUBECONFIG=" + s.kubeconfig,
		"AWS_ACCESS_KEY_ID=" + accessKey, "AWS_SECRET_ACCESS_KEY=" + secretKey, "AWS_EC2_METADATA_DISABLED=true",
	}
}

// start runs an outcrop command in the background, and waits until it answers at a URL.
func (s *stage) start(ctx context.Context, url string, args ...string) error {
	name := "outcrop " + args[0]
	say("$ outcrop " + strings.Join(args, " ") + " &")
	log, err := os.Create(filepath.Join(s.dir, args[0]+".log"))
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()

	lifetime, end := context.WithCancel(context.WithoutCancel(ctx))
	cmd := exec.CommandContext(lifetime, s.outcrop, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = s.environment(), log, log
	// In a group of its own it misses the terminal's Ctrl-C, and is stopped in order.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 20 * time.Second
	if err := cmd.Start(); err != nil {
		end()
		return err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		close(exited)
	}()
	s.stops = append(s.stops, func() error {
		end()
		if <-exited; !cmd.ProcessState.Success() {
			return fmt.Errorf("%s ended with %s", name, cmd.ProcessState)
		}
		return nil
	})
	return await(ctx, name, func(ctx context.Context) (bool, error) {
		select {
		case <-exited:
			return false, errors.New("it stopped")
		default:
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/readyz", nil)
		if err != nil {
			return false, err
		}
		// The simulator has no such route, so any answer short of a server error will do.
		r, err := send(request, "")
		return err == nil && r.status < http.StatusInternalServerError, nil
	})
}

func (s *stage) capture(ctx context.Context, stdin, program string, args ...string) (stdout, stderr string, err error) {
	var out, errOut bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = s.environment(), strings.NewReader(stdin), &out, &errOut
	if err := cmd.Run(); err != nil {
		return "", "", fmt.Errorf("%s: %w: %s", cmd, err, &errOut)
	}
	return out.String(), errOut.String(), nil
}

func (s *stage) kubectlPath() string { return filepath.Join(s.assets, "kubectl") }

func (s *stage) kubectl(ctx context.Context, stdin string, args ...string) error {
	stdout, _, err := s.capture(ctx, stdin, s.kubectlPath(), args...)
	if err == nil {
		say(stdout)
	}
	return err
}

func await(ctx context.Context, what string, condition wait.ConditionWithContextFunc) error {
	if err := wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, patience, true, condition); err != nil {
		return fmt.Errorf("wait for %s: %w", what, err)
	}
	return nil
}

func freeAddress() (*net.TCPAddr, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return listener.Addr().(*net.TCPAddr), listener.Close()
}
