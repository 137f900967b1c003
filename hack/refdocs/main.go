// Command refdocs writes the reference pages: resources from the CRDs' schemas, and commands from their help.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/outcrop-dev/outcrop/internal/cli"
)

const generated = "<!-- Written by `make generate`. Do not edit. -->\n\n"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: refdocs FOLDER")
	}
	resources, err := resourcesPage()
	if err != nil {
		log.Fatal(err)
	}
	write := func(name, page string) error {
		return os.WriteFile(filepath.Join(os.Args[1], name), []byte(generated+page), 0o644)
	}
	if err := errors.Join(write("resources.md", resources), write("commands.md", commandsPage(cli.Command("outcrop")))); err != nil {
		log.Fatal(err)
	}
}
