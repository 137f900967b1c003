package gateway_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/outcrop-dev/outcrop/gateway"
	"github.com/outcrop-dev/outcrop/gateway/internal/eventstream"
	"github.com/outcrop-dev/outcrop/internal/manifest"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// openEnded starts a gateway whose upstream sends some deltas and then waits for the hang-up. It returns a function that
// opens a stream with a prompt of some size, and reads them. The figures below are of the whole process, upstream and caller included.
func openEnded(b *testing.B, deltas int) func(size int) io.Closer {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		for i := range deltas {
			// A model's stream ends its bursts, and goes on in single frames.
			if deltas > 1 && i >= deltas-2 {
				w.(http.Flusher).Flush()
				time.Sleep(100 * time.Millisecond)
			}
			w.Write(eventstream.AppendEvent(nil, "contentBlockDelta", `{"contentBlockIndex":0,"delta":{"text":"~"}}`))
		}
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	b.Cleanup(upstream.Close)
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy",
		"AWS_ENDPOINT_URL_BEDROCK_RUNTIME": upstream.URL,
	} {
		b.Setenv(name, value)
	}
	set, err := manifest.Read("policy", strings.NewReader(`
{apiVersion: outcrop.dev/v1alpha1, kind: ModelGateway, metadata: {name: main}, spec: {region: us-east-1, allowAnonymous: true}}
---
{apiVersion: outcrop.dev/v1alpha1, kind: ModelRoute, metadata: {name: all}, spec: {gatewayRef: {name: main}, models: ["*"], targets: [{protocol: Converse}]}}`))
	check(err)
	g := gateway.New(gateway.Options{Logger: slog.New(slog.DiscardHandler)})
	for _, snapshot := range policy.Compile(set.Objects, policy.Options{}).Snapshots {
		packed, err := snapshot.Encode()
		check(err)
		check(g.Load(packed))
	}
	traffic, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	admin, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	ctx, stop := context.WithCancel(context.Background())
	b.Cleanup(stop)
	go func() { _ = g.Serve(ctx, traffic, admin) }()

	return func(size int) io.Closer {
		conn, err := net.Dial("tcp", traffic.Addr().String())
		check(err)
		body := padded("hi", size, streamed)
		fmt.Fprintf(conn, "POST /v1/messages HTTP/1.1\r\nHost: gateway\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if check(err); response.StatusCode != http.StatusOK {
			b.Fatal(response.Status)
		}
		events := bufio.NewReader(response.Body)
		for range deltas {
			_, err := events.ReadString('~')
			check(err)
		}
		return conn
	}
}

func settled() (heap, goroutines float64) {
	time.Sleep(300 * time.Millisecond)
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc), float64(runtime.NumGoroutine())
}

// BenchmarkAbortedStreams reports what is left over. Run it with -benchtime 10000x.
func BenchmarkAbortedStreams(b *testing.B) {
	open := openEnded(b, 1)
	open(0).Close()
	heap, goroutines := settled()
	for b.Loop() {
		open(0).Close()
	}
	heapAfter, goroutinesAfter := settled()
	b.ReportMetric((heapAfter-heap)/1024, "KiB-left")
	b.ReportMetric(goroutinesAfter-goroutines, "goroutines-left")
}

// BenchmarkOpenStream reports the heap that an open stream holds, by its request's size and its length so far.
// Run it with -benchtime 100x.
func BenchmarkOpenStream(b *testing.B) {
	for _, stream := range []struct{ size, deltas int }{{1 << 10, 1}, {2 << 20, 1}, {1 << 10, 10_000}} {
		b.Run(fmt.Sprintf("KiB=%d/deltas=%d", stream.size>>10, stream.deltas), func(b *testing.B) {
			open := openEnded(b, stream.deltas)
			heap, _ := settled()
			for b.Loop() {
				defer open(stream.size).Close()
			}
			heapAfter, _ := settled()
			b.ReportMetric((heapAfter-heap)/1024/float64(b.N), "KiB/stream")
		})
	}
}
