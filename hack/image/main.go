// Image packs a static binary and the public CA roots as a container image, with no Docker daemon and no base image.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

type options struct {
	binary, arch, tag, output string
	push                      bool
}

func main() {
	var opts options
	flag.StringVar(&opts.binary, "binary", "", "static Linux binary, which becomes the entrypoint")
	flag.StringVar(&opts.arch, "arch", runtime.GOARCH, "the binary's GOARCH")
	flag.StringVar(&opts.tag, "tag", "", "image name, as REGISTRY/REPOSITORY:TAG")
	flag.StringVar(&opts.output, "output", "", "archive to write")
	flag.BoolVar(&opts.push, "push", false, "also push the image, with the credentials in Docker's config.json")
	flag.Parse()

	if err := run(opts); err != nil {
		fmt.Fprintln(os.Stderr, "image:", err)
		os.Exit(1)
	}
}

func run(opts options) error {
	if opts.binary == "" || opts.tag == "" || opts.output == "" {
		return errors.New("--binary, --tag and --output are required")
	}
	// Strict, so that a name without a registry is refused instead of going to a public default.
	tag, err := name.NewTag(opts.tag, name.StrictValidation)
	if err != nil {
		return fmt.Errorf("image name %q is not REGISTRY/REPOSITORY:TAG: %w", opts.tag, err)
	}
	image, err := build(opts.binary, opts.arch)
	if err != nil {
		return err
	}
	digest, err := image.Digest()
	if err != nil {
		return err
	}
	if err := tarball.WriteToFile(opts.output, tag, image); err != nil {
		return fmt.Errorf("write %s: %w", opts.output, err)
	}
	fmt.Printf("wrote %s to %s\n", tag, opts.output)
	if !opts.push {
		return nil
	}
	if err := remote.Write(tag, image, remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return fmt.Errorf("push %s: %w", tag, err)
	}
	fmt.Printf("pushed %s@%s\n", tag, digest)
	return nil
}
