package main

import (
	"archive/tar"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestImage(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Image")
}

var _ = Describe("the image", func() {
	var opts options

	BeforeEach(func() {
		dir := GinkgoT().TempDir()
		GinkgoT().Setenv("DOCKER_CONFIG", dir)
		GinkgoT().Setenv("HOME", dir)
		opts = options{
			binaries: []string{filepath.Join(dir, "outcrop")}, archs: []string{"arm64"},
			tag: "localhost/outcrop:test", output: filepath.Join(dir, "image.tar"),
		}
		Expect(os.WriteFile(opts.binaries[0], []byte("program"), 0o600)).To(Succeed())
	})

	written := func() v1.Image {
		GinkgoHelper()
		Expect(run(opts)).To(Succeed())
		image, err := tarball.ImageFromPath(opts.output, nil)
		Expect(err).NotTo(HaveOccurred())
		return image
	}

	It("runs the binary as a non-root user on the given architecture", func() {
		image := written()
		config, err := image.ConfigFile()
		Expect(err).NotTo(HaveOccurred())
		Expect(config.Architecture).To(Equal("arm64"))
		Expect(config.Config.User).To(Equal("65532:65532"))
		Expect(config.Config.Entrypoint).To(Equal([]string{"/outcrop"}))
		Expect(filesOf(image)).To(HaveKeyWithValue("outcrop", []byte("program")))
	})

	It("trusts the root behind Bedrock's certificates", func() {
		pool := x509.NewCertPool()
		Expect(pool.AppendCertsFromPEM(filesOf(written())["etc/ssl/certs/ca-certificates.crt"])).To(BeTrue())
		Expect(pool.Subjects()).To(ContainElement(ContainSubstring("Amazon Root CA 1"))) //nolint:staticcheck // Deprecated only for the system pool.
	})

	It("is pushed to the named registry with the digest of an earlier build", func() {
		digest, err := written().Digest()
		Expect(err).NotTo(HaveOccurred())
		server := httptest.NewServer(registry.New(registry.Logger(log.New(GinkgoWriter, "", 0))))
		DeferCleanup(server.Close)

		opts.tag, opts.push = server.Listener.Addr().String()+"/outcrop:test", true
		Expect(run(opts)).To(Succeed())

		tag, err := name.NewTag(opts.tag)
		Expect(err).NotTo(HaveOccurred())
		Expect(remote.Head(tag)).To(HaveField("Digest", digest))
	})

	It("holds several architectures under one name, in the archive and in the registry", func() {
		server := httptest.NewServer(registry.New(registry.Logger(log.New(GinkgoWriter, "", 0))))
		DeferCleanup(server.Close)
		opts.binaries, opts.archs = append(opts.binaries, opts.binaries[0]), []string{"arm64", "amd64"}
		opts.tag, opts.push = server.Listener.Addr().String()+"/outcrop:test", true
		Expect(run(opts)).To(Succeed())

		tag, err := name.NewTag(opts.tag)
		Expect(err).NotTo(HaveOccurred())
		for _, arch := range opts.archs {
			image, err := remote.Image(tag, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}))
			Expect(err).NotTo(HaveOccurred())
			Expect(image.ConfigFile()).To(HaveField("Architecture", arch))
		}
		pushed, err := remote.Head(tag)
		Expect(err).NotTo(HaveOccurred())
		Expect(os.ReadFile(opts.output)).To(ContainSubstring(pushed.Digest.String()))
	})

	It("needs a name with a registry", func() {
		opts.tag = "outcrop:test"
		Expect(run(opts)).To(MatchError(ContainSubstring("REGISTRY/REPOSITORY:TAG")))
	})
})

func filesOf(image v1.Image) map[string][]byte {
	GinkgoHelper()
	flat := mutate.Extract(image)
	defer flat.Close()
	files := map[string][]byte{}
	for archive := tar.NewReader(flat); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		Expect(err).NotTo(HaveOccurred())
		files[header.Name], err = io.ReadAll(archive)
		Expect(err).NotTo(HaveOccurred())
	}
}
