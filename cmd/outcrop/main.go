// Command outcrop is the operator, the gateway and their tools.
package main

import (
	"os"

	"github.com/outcrop-dev/outcrop/internal/cli"
)

func main() { os.Exit(cli.Main()) }
