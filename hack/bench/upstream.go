package main

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// A directive in the prompt steers the upstream. It survives every gateway's translation; a header would not.
	directiveStart = "RIG_"
	directive      = directiveStart + "deltas_%d_delayms_%d_END"
	// connectionsPath answers with the number of plain connections that the upstream has accepted.
	connectionsPath = "/connections"
)

var requestBodies = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// serveUpstream stands in for Bedrock at the least cost. Unlike the simulator it checks neither signatures nor bodies.
func serveUpstream(address, certificateFile string) error {
	var connections atomic.Int64
	mux := http.NewServeMux()
	mux.HandleFunc("POST /model/", answer)
	mux.HandleFunc("GET "+connectionsPath, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, connections.Load()) })

	secure := httptest.NewUnstartedServer(mux)
	secure.EnableHTTP2 = true
	secure.StartTLS()
	defer secure.Close()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	if err := os.WriteFile(certificateFile, certificate, 0o600); err != nil {
		return err
	}
	return serve(address, secure.URL, &http.Server{Handler: mux, ConnState: func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}})
}

func answer(w http.ResponseWriter, r *http.Request) {
	deltas, delay, err := readDirective(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Amzn-Requestid", "00000000-0000-4000-8000-000000000000")
	switch path.Base(r.URL.Path) {
	case "invoke":
		fmt.Fprintf(w, invokeReply, strings.Repeat(deltaText, deltas))
	case "converse":
		fmt.Fprintf(w, converseReply, strings.Repeat(deltaText, deltas))
	case "invoke-with-response-stream":
		invokeScript.play(w, r, deltas, delay)
	case "converse-stream":
		converseScript.play(w, r, deltas, delay)
	default:
		http.NotFound(w, r)
	}
}

func readDirective(r *http.Request) (deltas int, delay time.Duration, err error) {
	body := requestBodies.Get().(*bytes.Buffer)
	defer requestBodies.Put(body)
	body.Reset()
	if _, err := body.ReadFrom(r.Body); err != nil {
		return 0, 0, err
	}
	body.Next(max(0, bytes.Index(body.Bytes(), []byte(directiveStart))))
	var delayMS int
	if _, err := fmt.Fscanf(body, directive, &deltas, &delayMS); err != nil {
		return 0, 0, fmt.Errorf("the prompt has no directive: %w", err)
	}
	return deltas, time.Duration(delayMS) * time.Millisecond, nil
}

// play flushes every frame.
func (s script) play(w http.ResponseWriter, r *http.Request, deltas int, delay time.Duration) {
	w.Header().Set("Content-Type", eventStreamType)
	send := func(frames ...[]byte) {
		for _, frame := range frames {
			w.Write(frame)
			w.(http.Flusher).Flush()
		}
	}
	send(s.head...)
	for i := 0; i < deltas && r.Context().Err() == nil; i++ {
		send(s.delta)
		time.Sleep(delay)
	}
	send(s.tail...)
}
