package gateway_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/cert"

	"github.com/outcrop-dev/outcrop/internal/manifest"
	"github.com/outcrop-dev/outcrop/internal/policy"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// snapshotWith compiles a gateway whose whole spec is given, in YAML flow style, and expects it to be accepted.
func snapshotWith(spec string, allowed ...string) []byte {
	GinkgoHelper()
	main := "{apiVersion: outcrop.dev/v1alpha1, kind: ModelGateway, metadata: {name: main}, spec: {" + spec + "}}\n"
	set, err := manifest.Read("policy.yaml", strings.NewReader("---\n"+main+"---\n"+ClientKey("tester", Key, "")+"---\n"+routeVia("Auto", "")))
	Expect(err).NotTo(HaveOccurred())
	result := policy.Compile(set.Objects, policy.Options{AllowedEndpoints: allowed})
	Expect(result.Verdicts).To(HaveEach(HaveField("Reason", policy.ReasonAccepted)))
	snapshot, err := result.Snapshots[types.NamespacedName{Namespace: "default", Name: "main"}].Encode()
	Expect(err).NotTo(HaveOccurred())
	return snapshot
}

// mount writes one key of a Secret, given as NAME/KEY, in one step as the kubelet does. It returns the file's path.
func mount(dir, key, value string) string {
	GinkgoHelper()
	path := filepath.Join(dir, key)
	Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
	Expect(os.WriteFile(path+".new", []byte(value), 0o600)).To(Succeed())
	Expect(os.Rename(path+".new", path)).To(Succeed())
	return path
}

func mountKeys(dir, name, id, secret string) {
	GinkgoHelper()
	mount(dir, name+"/AWS_ACCESS_KEY_ID", id)
	mount(dir, name+"/AWS_SECRET_ACCESS_KEY", secret)
}

// dialOnlyLoopback makes a spec that names AWS's hosts fail, and not reach them, if the gateway skips its proxy.
func dialOnlyLoopback(ctx context.Context, network, address string) (net.Conn, error) {
	if !strings.HasPrefix(address, "127.0.0.1:") {
		return nil, fmt.Errorf("the spec may not dial %s", address)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

// serveTLS serves HTTP/2 on loopback, under a new authority that also vouches for some names.
func serveTLS(handler http.Handler, names ...string) (server *httptest.Server, bundle string) {
	GinkgoHelper()
	chain, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, names)
	Expect(err).NotTo(HaveOccurred())
	pair, err := tls.X509KeyPair(chain, key)
	Expect(err).NotTo(HaveOccurred())
	server = httptest.NewUnstartedServer(handler)
	server.TLS, server.EnableHTTP2 = &tls.Config{Certificates: []tls.Certificate{pair}}, true
	server.Config.ErrorLog = log.New(GinkgoWriter, "", 0)
	server.StartTLS()
	DeferCleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server, string(chain)
}

// tunnel is an egress proxy that notes which hosts it is asked for, and connects them all to one local server.
type tunnel struct {
	url   string
	mu    sync.Mutex
	asked []string
}

func startTunnel(to *httptest.Server) *tunnel {
	t := &tunnel{}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer GinkgoRecover()
		t.mu.Lock()
		t.asked = append(t.asked, r.Host)
		t.mu.Unlock()
		Expect(r.Method).To(Equal(http.MethodConnect))
		far, err := net.Dial("tcp", to.Listener.Addr().String())
		Expect(err).NotTo(HaveOccurred())
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		Expect(err).NotTo(HaveOccurred())
		defer near.Close()
		fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near) }() // both copies end when a side hangs up
		_, _ = io.Copy(near, far)
	}))
	DeferCleanup(proxy.Close)
	t.url = proxy.URL
	return t
}

func (t *tunnel) hosts() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.asked)
}
