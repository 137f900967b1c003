package cli

import (
	"github.com/spf13/cobra"

	"github.com/outcrop-dev/outcrop/internal/feed"
)

// addPolicyFlags gives a command the flags of every command that reads a policy from files.
func addPolicyFlags(cmd *cobra.Command, files *feed.Files) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&files.Paths, "filename", "f", nil, "a YAML or JSON file, or a folder of them; further paths may follow")
	flags.StringVar(&files.Gateway, "gateway", "", "the ModelGateway to use, as NAME or NAMESPACE/NAME, if the files hold several")
	flags.StringSliceVar(&files.Options.AllowedEndpoints, "allowed-endpoints", nil, "URL origins that endpoints may name, besides Bedrock's own hosts")
}
