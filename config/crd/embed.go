// Package crd holds Outcrop's CustomResourceDefinitions.
package crd

import "embed"

// Bases holds one definition a file, as bases/*.yaml.
//
//go:embed bases/*.yaml
var Bases embed.FS
