// Package gateway is Outcrop's data plane: it serves LLM clients from a compiled policy snapshot.
package gateway

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"go.opentelemetry.io/otel/trace"
	"golang.org/x/sync/errgroup"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/server"
)

// Options configure a Gateway. The zero value works.
type Options struct {
	// Logger gets one line a request. The default is slog's.
	Logger *slog.Logger
	// TracerProvider gets a span for each request and for each call to Bedrock. Without it, tracing is off.
	TracerProvider trace.TracerProvider
	// SecretsDir holds a folder for each Secret that the policy names. Without it, backends use the AWS default
	// credential chain.
	SecretsDir string
	// RequestMemory bounds the bytes that open requests hold between them. Past it, new ones get a retryable 503.
	// Zero means no bound.
	RequestMemory int64
	// Certificate, if set, makes the traffic listener speak TLS. It is asked at each handshake.
	Certificate func(*tls.ClientHelloInfo) (*tls.Certificate, error)
	// ShutdownDelay is how long new requests are still taken after readiness fails, while load balancers catch up.
	// When zero there is no other gateway to go to, and idle connections are closed at once.
	ShutdownDelay time.Duration
	// DrainTimeout is how long open requests then get to finish. The default is 10 minutes.
	DrainTimeout time.Duration
}

// Gateway serves one ModelGateway's policy.
type Gateway struct {
	options Options
	server  *server.Server
}

// New makes a gateway, which is not ready until Load succeeds.
func New(options Options) *Gateway {
	options.Logger = cmp.Or(options.Logger, slog.Default())
	options.DrainTimeout = cmp.Or(options.DrainTimeout, 10*time.Minute)
	return &Gateway{options: options, server: server.New(options.Logger, options.SecretsDir, options.RequestMemory, options.TracerProvider)}
}

// Load makes a snapshot the live policy. Open requests keep the one that they began with, and after an error the
// last good one keeps serving.
func (g *Gateway) Load(snapshot []byte) error { return g.server.Load(context.Background(), snapshot) }

// Reject reports, in the log and on the admin port, that a newer policy exists but could not be made a snapshot.
func (g *Gateway) Reject(err error) { g.server.Reject(err) }

var errShutdown = apierror.Errorf(http.StatusServiceUnavailable, "The gateway shut down before the reply was complete. Send the request again.")

// Serve answers callers and the admin port until ctx ends, then drains.
func (g *Gateway) Serve(ctx context.Context, traffic, admin net.Listener) error {
	defer g.server.Close()
	requests, interrupt := context.WithCancelCause(context.WithoutCancel(ctx))
	defer interrupt(nil)
	trafficServer, adminServer := g.httpServer(g.server), g.httpServer(g.server.Admin())
	trafficServer.BaseContext = func(net.Listener) context.Context { return requests }
	callers := connections{idleSince: map[net.Conn]time.Time{}}
	trafficServer.ConnState = callers.track

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		if err := g.serveTraffic(trafficServer, traffic); ctx.Err() == nil {
			return err
		}
		return nil // the drain has closed the listener
	})
	group.Go(func() error { return ignoreClosed(adminServer.Serve(admin)) })
	group.Go(func() error {
		<-ctx.Done()
		g.server.Drain()
		g.options.Logger.Info("draining", "timeout", g.options.DrainTimeout.String())
		time.Sleep(g.options.ShutdownDelay)

		// Interrupting a stream makes it send an error event, which needs a moment before the connection goes.
		deadline := time.AfterFunc(g.options.DrainTimeout, func() { interrupt(errShutdown) })
		defer deadline.Stop()
		wait, cancel := context.WithTimeout(context.WithoutCancel(ctx), g.options.DrainTimeout+2*time.Second)
		defer cancel()
		if linger := min(g.options.ShutdownDelay, maxLinger); linger > 0 {
			_ = traffic.Close()
			callers.retire(wait, linger)
		}
		_ = trafficServer.Shutdown(wait) // whatever outlasts it is closed next
		return errors.Join(trafficServer.Close(), adminServer.Close())
	})
	return group.Wait()
}

func (g *Gateway) serveTraffic(s *http.Server, listener net.Listener) error {
	s.HTTP2 = &http.HTTP2Config{
		MaxConcurrentStreams: 250,
		MaxReadFrameSize:     16 << 10,
		// Bytes that no handler has read yet are outside RequestMemory. One request gets only a part of its
		// connection's window, so that it cannot stall the others.
		MaxReceiveBufferPerConnection: 1 << 20,
		MaxReceiveBufferPerStream:     256 << 10,
		// A peer that is gone, or reads nothing, would hold all of its streams.
		SendPingTimeout:  time.Minute,
		PingTimeout:      time.Minute,
		WriteByteTimeout: time.Minute,
	}
	s.Protocols = new(http.Protocols)
	s.Protocols.SetHTTP1(true)
	if g.options.Certificate == nil {
		// The AWS SDK for JavaScript speaks only HTTP/2, with prior knowledge.
		s.Protocols.SetUnencryptedHTTP2(true)
		return s.Serve(listener)
	}
	s.Protocols.SetHTTP2(true)
	s.TLSConfig = &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: g.options.Certificate}
	return s.ServeTLS(listener, "", "")
}

func (g *Gateway) httpServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ErrorLog:          slog.NewLogLogger(g.options.Logger.Handler(), slog.LevelWarn),
		MaxHeaderBytes:    64 << 10,
		ReadHeaderTimeout: 10 * time.Second,
		// Longer than load balancers keep an idle connection, so that they close it first and lose no request.
		IdleTimeout: 15 * time.Minute,
	}
}

func ignoreClosed(err error) error {
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}
