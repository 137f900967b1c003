package gateway_test

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/gateway"
	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// TimedStack is a gateway and its upstream on in-memory connections, where waiting takes no real time.
type TimedStack struct {
	Gateway *gateway.Gateway
	// Dials counts the gateway's connections to its upstream.
	Dials     atomic.Int64
	transport *http.Transport
}

// TimedReply is a response and how it arrived. It is empty if the context ended first.
type TimedReply struct {
	Reply
	Took, LongestSilence time.Duration
	// Parts is the body, by when each part of it came.
	Parts   map[time.Duration][]byte
	Trailer http.Header
}

// InFakeTime runs spec in a synctest bubble. The setup must have an Upstream.
func InFakeTime(t *testing.T, setup Setup, spec func(*TimedStack)) {
	GinkgoHelper()
	snapshot := Start(setup).Snapshot
	synctest.Test(t, func(*testing.T) {
		defer GinkgoRecover()
		var running sync.WaitGroup
		defer running.Wait()

		traffic, bedrock := newPipes(), newPipes()
		upstream := &http.Server{Handler: setup.Upstream(bedrocksim.New(setup.Simulator))}
		running.Go(func() { _ = upstream.Serve(bedrock) }) // it ends only by Close
		defer func() { _ = upstream.Close() }()

		setup.Options.Logger = cmp.Or(setup.Options.Logger, slog.New(slog.DiscardHandler))
		g := gateway.New(setup.Options)
		stack := &TimedStack{Gateway: g, transport: &http.Transport{DialContext: traffic.dial}}
		g.DialWith(func(ctx context.Context, network, address string) (net.Conn, error) {
			stack.Dials.Add(1)
			return bedrock.dial(ctx, network, address)
		})
		Expect(g.Load(snapshot)).To(Succeed())
		ctx, stop := context.WithCancel(context.Background())
		defer stop()
		running.Go(func() {
			defer GinkgoRecover()
			Expect(g.Serve(ctx, traffic, newPipes())).To(Succeed())
		})

		defer stack.transport.CloseIdleConnections()
		spec(stack)
	})
}

// Post sends a request with the test key, and reads its response to the end.
func (s *TimedStack) Post(ctx context.Context, path, body string) TimedReply {
	GinkgoHelper()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://127.0.0.1"+path, strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	request.Header.Set("Authorization", "Bearer "+Key)
	start := time.Now()
	heard := &hearing{start: start, last: start, parts: map[time.Duration][]byte{}}
	response, err := s.transport.RoundTrip(request)
	if err == nil {
		defer response.Body.Close()
		_, err = io.Copy(heard, response.Body)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return TimedReply{}
	}
	Expect(err).NotTo(HaveOccurred())
	return TimedReply{Reply{Status: response.StatusCode, Header: response.Header, Body: string(heard.body)}, time.Since(start), heard.longest, heard.parts, response.Trailer}
}

// hearing keeps a body, and the longest wait for a part of it.
type hearing struct {
	body        []byte
	parts       map[time.Duration][]byte
	start, last time.Time
	longest     time.Duration
}

func (l *hearing) Write(part []byte) (int, error) {
	l.body, l.longest, l.last = append(l.body, part...), max(l.longest, time.Since(l.last)), time.Now()
	at := time.Since(l.start)
	l.parts[at] = append(l.parts[at], part...)
	return len(part), nil
}

// pipes is a net.Listener in memory.
type pipes struct {
	conns  chan net.Conn
	closed context.Context
	close  context.CancelFunc
}

func newPipes() *pipes {
	closed, cancel := context.WithCancel(context.Background())
	return &pipes{make(chan net.Conn), closed, cancel}
}

func (p *pipes) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case p.conns <- far:
		return near, nil
	case <-p.closed.Done():
		return nil, net.ErrClosed
	}
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed.Done():
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error { p.close(); return nil }

func (*pipes) Addr() net.Addr { return &net.TCPAddr{} }
