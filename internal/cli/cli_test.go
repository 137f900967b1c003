package cli

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/spf13/cobra"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/manifest"
)

func TestCLI(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ACCESS_KEY_ID", "AKIDTEST")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "test-secret")
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(15 * time.Second)
	RunSpecs(t, "CLI")
}

func execute(ctx context.Context, stdout, stderr io.Writer, args ...string) error {
	root := newRootCommand()
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}

func mintKey(args ...string) (text, secret string) {
	GinkgoHelper()
	var stdout, stderr bytes.Buffer
	Expect(execute(context.Background(), &stdout, &stderr, append([]string{"key", "new"}, args...)...)).To(Succeed())
	lines := strings.Split(strings.TrimSuffix(stderr.String(), "\n"), "\n")
	return stdout.String(), lines[len(lines)-1]
}

var _ = Describe("outcrop", func() {
	It("has examples in the help of every command", func() {
		for pending := []*cobra.Command{newRootCommand()}; len(pending) > 0; pending = append(pending[1:], pending[0].Commands()...) {
			Expect(pending[0].Example).To(ContainSubstring(pending[0].CommandPath()))
		}
	})

	It("prints the version that the linker set", func(ctx SpecContext) {
		DeferCleanup(func(old string) { version = old }, version)
		version = "1.2.3"
		var stdout bytes.Buffer
		Expect(execute(ctx, &stdout, io.Discard, "version")).To(Succeed())
		Expect(stdout.String()).To(Equal("outcrop 1.2.3\n"))
	})

	DescribeTable("refuses bad usage, with nothing on standard output for a pipe to apply",
		func(ctx SpecContext, line, message string) {
			var stdout bytes.Buffer
			Expect(execute(ctx, &stdout, io.Discard, strings.Fields(line)...)).To(MatchError(ContainSubstring(message)))
			Expect(stdout.String()).To(BeEmpty())
		},
		func(line, _ string) string { return line },
		Entry(nil, "validate -f none --allowed-endpoints http://a.test,proxy:8080", `"proxy:8080" is not a URL origin`),
		Entry(nil, "key new Bad_Name", "metadata.name"),
		Entry(nil, "key new a --models a*b", "spec.models[0]"),
		Entry(nil, "key new a --models=", "--models is empty"),
		Entry(nil, "key new a --expires 0s", "above zero"),
		Entry(nil, "key new a --expires soon", "--expires"),
		Entry(nil, "key nwe", "unknown command"),
		Entry(nil, "serve", "with -f"),
		Entry(nil, "serve -f absent.yaml", "absent.yaml: no such file"),
		Entry(nil, "serve -f a --snapshot-configmap a/b", "not both"),
		Entry(nil, "serve --snapshot-configmap main", "NAMESPACE/NAME"),
		Entry(nil, "serve --snapshot-file a", "needs --snapshot-configmap"),
		Entry(nil, "render -f a", "the last argument"),
		Entry(nil, "render request.json", "with -f"),
		Entry(nil, "render -f absent.yaml -", "absent.yaml: no such file"),
		Entry(nil, "render -f a absent.json", "absent.json: no such file"),
		Entry(nil, "render -f a -H nocolon -", "Name: value"),
		Entry(nil, "render -f a --path v1/messages -", "--path"),
		Entry(nil, "render -f a --path /model/%zz/invoke -", "--path"),
	)
})

var _ = Describe("key new", func() {
	It("prints a valid ClientKey that holds the digest and never the key", func() {
		text, secret := mintKey("ci", "--gateway", "eu", "-n", "llm", "--models", "claude-*, coder", "--expires", "90d")
		Expect(secret).To(MatchRegexp(`^outcrop_[0-9a-f]{64}$`))
		Expect(text).NotTo(ContainSubstring(strings.TrimPrefix(secret, keyPrefix)))

		set, err := manifest.Read("stdout", strings.NewReader(text))
		Expect(err).NotTo(HaveOccurred())
		key, digest := set.Keys[0], sha256.Sum256([]byte(secret))
		Expect([]string{key.Namespace, key.Name, key.Spec.GatewayRef.Name}).To(Equal([]string{"llm", "ci", "eu"}))
		Expect(key.Spec.SHA256).To(Equal(hex.EncodeToString(digest[:])))
		Expect(key.Spec.Models).To(Equal([]v1alpha1.ModelPattern{"claude-*", "coder"}))
		Expect(key.Spec.ExpiresAt.Time).To(BeTemporally("~", time.Now().Add(90*24*time.Hour), time.Minute))
	})

	It("leaves the namespace to kubectl, and never repeats a key", func() {
		text, first := mintKey("ci")
		_, second := mintKey("ci")
		Expect(text).NotTo(ContainSubstring("namespace"))
		Expect(first).NotTo(Equal(second))
	})
})

var _ = Describe("serve", func() {
	It("serves every path after -f, admits a key saved later, and stops when told", func() {
		const routed = `{apiVersion: outcrop.dev/v1alpha1, kind: ModelGateway, metadata: {name: main}, spec: {region: us-east-1}}
---
{apiVersion: outcrop.dev/v1alpha1, kind: ModelRoute, metadata: {name: coder}, spec: {gatewayRef: {name: main}, models: [coder], targets: [{}]}}`
		file, keys := filepath.Join(GinkgoT().TempDir(), "a,b.yaml"), GinkgoT().TempDir()
		Expect(os.WriteFile(file, []byte(routed), 0o600)).To(Succeed())

		ctx, stop := context.WithCancel(context.Background())
		defer stop()
		log, done := gbytes.NewBuffer(), make(chan error, 1)
		go func() {
			done <- execute(ctx, io.Discard, log, "serve", "-f", file, keys, "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0")
		}()
		bound := regexp.MustCompile(`"listen":"([^"]+)"`)
		Eventually(log.Contents).Should(MatchRegexp(bound.String()))

		text, secret := mintKey("late")
		listModels := func() (*http.Response, error) {
			request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+string(bound.FindSubmatch(log.Contents())[1])+"/v1/models", nil)
			Expect(err).NotTo(HaveOccurred())
			request.Header.Set("X-Api-Key", secret)
			return http.DefaultClient.Do(request)
		}
		Expect(listModels()).To(And(HaveHTTPStatus(http.StatusUnauthorized), HaveHTTPBody(ContainSubstring("authentication_error"))))
		Expect(os.WriteFile(filepath.Join(keys, "late.yaml"), []byte(text), 0o600)).To(Succeed())
		Eventually(listModels).Should(HaveHTTPBody(ContainSubstring(`"coder"`)))

		stop()
		Eventually(done).Should(Receive(Succeed()))
	})
})
