// Package templates holds the layouts and skills that are embedded in the binaries.
package templates

import _ "embed" // For go:embed.

// Brief is the text/template layout of a brief.
//
//go:embed brief.md.tmpl
var Brief string

// Writer is the prompt with which a model is asked for a written brief.
//
//go:embed writer.md.tmpl
var Writer string
