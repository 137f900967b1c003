package main

import (
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"
)

const (
	invokePath = "/model/" + model + "/invoke"
	streamPath = invokePath + "-with-response-stream"
	sseType    = "text/event-stream"
)

// serveFloor is the least that a proxy can cost: it does not parse, sign or decode.
func serveFloor(upstreamURL string) error {
	upstream, err := url.Parse(upstreamURL)
	if err != nil {
		return err
	}
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(upstream)
			r.Out.URL.Path = invokePath
			if r.In.Header.Get("Accept") == sseType {
				r.Out.URL.Path = streamPath
			}
		},
		Transport:     newTransport(),
		FlushInterval: -1,
		BufferPool:    &copyBuffers{},
	}
	return serve(anyPort, "", &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Otherwise the first flush closes the request's body under the transport's last read of it, which now and
		// then aborts the reply of a very fast upstream. HTTP/1.1 always allows it.
		_ = http.NewResponseController(w).EnableFullDuplex()
		proxy.ServeHTTP(w, r)
	})})
}

// newTransport ignores proxy variables, and keeps enough idle connections for any workload.
func newTransport() *http.Transport {
	return &http.Transport{MaxIdleConnsPerHost: 4096, IdleConnTimeout: 90 * time.Second, DisableCompression: true, ForceAttemptHTTP2: true}
}

type copyBuffers struct{ pool sync.Pool }

func (c *copyBuffers) Get() []byte {
	if buffer, ok := c.pool.Get().(*[]byte); ok {
		return *buffer
	}
	return make([]byte, 32<<10)
}

func (c *copyBuffers) Put(buffer []byte) { c.pool.Put(&buffer) }
