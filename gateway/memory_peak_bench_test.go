//go:build linux

package gateway_test

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
)

const peakPolicy = `
{apiVersion: outcrop.dev/v1alpha1, kind: ModelGateway, metadata: {name: main}, spec: {region: us-east-1, allowAnonymous: true}}
---
{apiVersion: outcrop.dev/v1alpha1, kind: ModelRoute, metadata: {name: all}, spec: {gatewayRef: {name: main}, models: ["*"], targets: [{inferenceProfile: us}]}}`

// BenchmarkPeakMemory reports the peak resident memory of outcrop serve under a limit, and how it answered.
// Run it with -benchtime 1x. OUTCROP_BINARY names a binary to measure in place of a fresh build.
func BenchmarkPeakMemory(b *testing.B) {
	const chat = "/v1/chat/completions"
	dir := b.TempDir()
	binary, policyFile := cmp.Or(os.Getenv("OUTCROP_BINARY"), filepath.Join(dir, "outcrop")), filepath.Join(b.TempDir(), "policy.yaml")
	if os.Getenv("OUTCROP_BINARY") == "" {
		if output, err := exec.Command("go", "build", "-o", binary, "../cmd/outcrop").CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, output)
		}
	}
	if err := os.WriteFile(policyFile, []byte(peakPolicy), 0o600); err != nil {
		b.Fatal(err)
	}
	image := `{"type":"image_url","image_url":{"url":"data:image/png;base64,` + strings.Repeat("A", 4*mib) + `"}}`
	images := func(n int) string {
		return chatOf("claude-sonnet-4-5", `{"role":"user","content":[`+repeated(image, n)+`,{"type":"text","text":"hi"}]}`)
	}
	for _, load := range []struct {
		name  string
		limit int
		body  string
	}{
		{"arguments", 256, numbersInArguments(200, 15_000)},
		{"arguments-that-fit", 256, numbersInArguments(25, 15_000)},
		{"messages", 128, oneLetterMessages(80_000)},
		{"messages-that-fit", 128, oneLetterMessages(5000)},
		{"messages-that-fit", 512, oneLetterMessages(30_000)},
		{"images", 128, images(1)},
		{"images", 512, images(5)},
	} {
		for _, callers := range []int{1, 8} {
			b.Run(fmt.Sprintf("%s/limit=%dMi/callers=%d", load.name, load.limit, callers), func(b *testing.B) {
				simulator, address := freeAddress(), freeAddress()
				launch(b, simulator, nil, binary, "simulate", "--listen", simulator)
				pid := launch(b, address, []string{
					"AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME=http://" + simulator,
					"AWS_ACCESS_KEY_ID=" + bedrocksim.AccessKeyID, "AWS_SECRET_ACCESS_KEY=" + bedrocksim.SecretAccessKey,
				}, binary, "serve", "-f", policyFile, "--listen", address, "--admin-listen", "127.0.0.1:0", "--memory-limit", fmt.Sprint(load.limit, "Mi"))
				for b.Loop() {
					for status, count := range postTogether(b, "http://"+address+chat, load.body, callers) {
						b.ReportMetric(count, fmt.Sprint("got-", status))
					}
				}
				peak := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))))
				b.ReportMetric(must(strconv.ParseFloat(string(peak[1]), 64))/1024, "peak-MiB")
			})
		}
	}
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// launch starts a program with only the given environment, and waits until it listens.
func launch(b *testing.B, address string, env []string, program string, args ...string) (pid int) {
	command := exec.Command(program, args...)
	command.Env = append(env, "HOME="+b.TempDir())
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait() // it reports the kill
	})
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return command.Process.Pid
		}
	}
	b.Fatalf("%v does not listen", args)
	return 0
}

// postTogether has each caller send a body twice, and counts the statuses.
func postTogether(b *testing.B, url, body string, callers int) map[int]float64 {
	var (
		group    sync.WaitGroup
		mu       sync.Mutex
		statuses = map[int]float64{}
	)
	for range callers {
		group.Go(func() {
			for range 2 {
				response, err := http.Post(url, "application/json", strings.NewReader(body))
				if err != nil {
					b.Error(err)
					return
				}
				_, _ = io.Copy(io.Discard, response.Body)
				response.Body.Close()
				mu.Lock()
				statuses[response.StatusCode]++
				mu.Unlock()
			}
		})
	}
	group.Wait()
	return statuses
}
