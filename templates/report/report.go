// Package report holds the parts of the HTML report. It is apart from templates, which the hook links.
package report

import _ "embed" // For go:embed.

// Page is the html/template of the report.
//
//go:embed page.html.tmpl
var Page string

// Style is the page's style sheet.
//
//go:embed page.css
var Style string

// Script adds the search, copying, the spacing of dots and the choice of theme. The page can be read without it.
//
//go:embed page.js
var Script string
