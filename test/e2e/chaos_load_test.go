//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

// unnoticed marks a stream that went wrong without an error from the SDK.
const unnoticed = "the SDK gave no error"

// load is a set of callers, each of which opens a new stream as soon as its last has ended, and never retries.
type load struct {
	open, completed, deltas atomic.Int64
	stopping                atomic.Bool
	callers                 sync.WaitGroup

	mu sync.Mutex
	// A stream that goes wrong before its first event has failed; after it, it is truncated.
	failed, truncated []string
}

// connections are the ways in which a caller can meet a pod that is going away.
var connections = []struct {
	name      string
	transport func() *http.Transport
}{
	{"keep-alive", func() *http.Transport { return &http.Transport{} }},
	{"one connection a request", func() *http.Transport { return &http.Transport{DisableKeepAlives: true} }},
	{"h2c", func() *http.Transport {
		protocols := new(http.Protocols)
		protocols.SetUnencryptedHTTP2(true)
		return &http.Transport{Protocols: protocols}
	}},
}

func startLoad(ctx context.Context, url, key string, callers int) *load {
	l := new(load)
	for caller := range callers {
		connection := connections[caller%len(connections)]
		client := &http.Client{Transport: connection.transport()}
		service := messages(url, option.WithAPIKey(key), option.WithHTTPClient(client))
		l.callers.Go(func() {
			defer client.CloseIdleConnections()
			for turn := 0; !l.stopping.Load() && ctx.Err() == nil; turn++ {
				// 4 to 14 s, so that streams begin and end at every moment, and many outlast a pod's notice.
				deltas := 20 + (caller+17*turn)%51
				prompt := fmt.Sprintf("Conversation %d.%d SIM_deltas_%d_delayms_200_END", caller, turn, deltas)
				began, err := l.read(ctx, service, legacyRequest(prompt), deltas)
				l.record(connection.name, began, err)
				if err != nil {
					time.Sleep(time.Second) // or one outage would count as thousands
				}
			}
		})
	}
	return l
}

// read succeeds only for one message that holds the simulator's numbered words, all and in order.
func (l *load) read(ctx context.Context, service *anthropic.MessageService, request anthropic.MessageNewParams, deltas int) (began bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	stream := service.NewStreaming(ctx, request)
	defer stream.Close()
	var words int
	var frame []string
	for stream.Next() {
		if !began {
			began = true
			l.open.Add(1)
			defer l.open.Add(-1)
		}
		switch event := stream.Current(); event.Type {
		case "message_start", "message_stop":
			frame = append(frame, event.Type)
		case "message_delta":
			frame = append(frame, string(event.Delta.StopReason))
		case "content_block_delta":
			if event.Delta.Type != "text_delta" {
				continue
			}
			words++
			l.deltas.Add(1)
			if event.Delta.Text != fmt.Sprintf("word%d ", words) {
				return began, fmt.Errorf("delta %d is %q, and %s", words, event.Delta.Text, unnoticed)
			}
		}
	}
	if words != deltas || !slices.Equal(frame, []string{"message_start", "end_turn", "message_stop"}) {
		err := fmt.Errorf("%d of %d deltas, within %v", words, deltas, frame)
		return began, errors.Join(err, cmp.Or(stream.Err(), errors.New(unnoticed)))
	}
	return began, stream.Err()
}

func (l *load) record(connection string, began bool, err error) {
	if err == nil {
		l.completed.Add(1)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	list := &l.failed
	if began {
		list = &l.truncated
	}
	*list = append(*list, fmt.Sprintf("%s, %s: %v", time.Now().Format(time.StampMilli), connection, err))
}

// finish lets the open streams end, and opens no more.
func (l *load) finish() {
	l.stopping.Store(true)
	l.callers.Wait()
}

func (l *load) losses() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Concat(l.failed, l.truncated)
}

func (l *load) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return fmt.Sprintf("%d open, %d complete, %d failed, %d truncated; %d deltas checked",
		l.open.Load(), l.completed.Load(), len(l.failed), len(l.truncated), l.deltas.Load())
}
