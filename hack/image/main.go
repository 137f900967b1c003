// Image packs a static binary and the public CA roots as a container image, with no Docker daemon and no base image.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

type options struct {
	// binaries and archs come in pairs.
	binaries, archs []string
	tag, output     string
	push            bool
}

func main() {
	var opts options
	flag.Func("binary", "static Linux binary, which becomes the entrypoint; repeat it with --arch for several architectures", func(path string) error {
		opts.binaries = append(opts.binaries, path)
		return nil
	})
	flag.Func("arch", "the binary's GOARCH", func(arch string) error {
		opts.archs = append(opts.archs, arch)
		return nil
	})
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
	if len(opts.binaries) == 0 || len(opts.binaries) != len(opts.archs) || opts.tag == "" || opts.output == "" {
		return errors.New("--tag, --output and at least one --binary with its --arch are required")
	}
	// Strict, so that a name without a registry is refused instead of going to a public default.
	tag, err := name.NewTag(opts.tag, name.StrictValidation)
	if err != nil {
		return fmt.Errorf("image name %q is not REGISTRY/REPOSITORY:TAG: %w", opts.tag, err)
	}
	images := make([]v1.Image, len(opts.binaries))
	for i, binary := range opts.binaries {
		if images[i], err = build(binary, opts.archs[i]); err != nil {
			return err
		}
	}
	var whole remote.Taggable = images[0]
	if len(images) == 1 {
		err = tarball.WriteToFile(opts.output, tag, images[0])
	} else {
		index := indexOf(images, opts.archs)
		whole, err = index, writeOCI(opts.output, tag, index)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", opts.output, err)
	}
	fmt.Printf("wrote %s to %s\n", tag, opts.output)
	if !opts.push {
		return nil
	}
	if err := remote.Push(tag, whole, remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return fmt.Errorf("push %s: %w", tag, err)
	}
	fmt.Printf("pushed %s\n", tag)
	return nil
}
