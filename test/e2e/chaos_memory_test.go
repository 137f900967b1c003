//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

const (
	mebibyte = 1 << 20

	succeeded = "succeeded"
	refused   = "refused, to be retried"
)

// largeRequest has 12 MiB of images, since no model takes that much text. Its reply takes a second.
func largeRequest(stream bool) []byte {
	image := `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"` + strings.Repeat("A", 4*mebibyte) + `"}},`
	return fmt.Appendf(nil, `{"model":%q,"max_tokens":16000,"stream":%t,"thinking":{"type":"enabled","budget_tokens":%d},`+
		`"messages":[{"role":"user","content":[%s{"type":"text","text":"SIM_deltas_5_delayms_200_END"}]}]}`,
		opus, stream, legacyBudget, strings.Repeat(image, 3))
}

// flood sends large requests all at once, and counts the outcomes. Half are streamed, and a third state no length.
func flood(ctx context.Context, url, key string, requests int) map[string]int {
	bodies := [][]byte{largeRequest(false), largeRequest(true)}
	var (
		callers  sync.WaitGroup
		mu       sync.Mutex
		outcomes = map[string]int{}
	)
	for i := range requests {
		var body io.Reader = bytes.NewReader(bodies[i%2])
		if i%3 == 0 {
			body = io.MultiReader(body)
		}
		callers.Go(func() {
			outcome, err := post(ctx, url, key, body)
			if err != nil {
				outcome = err.Error()
			}
			mu.Lock()
			defer mu.Unlock()
			outcomes[outcome]++
		})
	}
	callers.Wait()
	return outcomes
}

func post(ctx context.Context, url, key string, body io.Reader) (outcome string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/v1/messages", body)
	if err != nil {
		return "", err
	}
	request.Header = http.Header{"X-Api-Key": {key}, "Content-Type": {"application/json"}, "Anthropic-Version": {"2023-06-01"}}
	response, err := plainClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return "", err
	case response.StatusCode == http.StatusOK && bytes.Contains(reply, []byte("word5 ")) && bytes.Contains(reply, []byte(`"end_turn"`)):
		return succeeded, nil
	case response.StatusCode == http.StatusServiceUnavailable && response.Header.Get("Retry-After") != "" &&
		response.Header.Get("X-Should-Retry") != "false" && strings.Contains(gjson.GetBytes(reply, "error.message").Str, "memory"):
		return refused, nil
	}
	return "", fmt.Errorf("%s: %.300s", response.Status, reply)
}
