package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"os"
	"slices"
)

const (
	chartWidth, chartTop, barPitch = 760, 76, 30
	barsLeft, barsWidth            = 300.0, 400.0
)

// writeChart draws the gateway's ratios that have a target. Peers would dwarf them, and stay in the table.
func (r *results) writeChart(file string) error {
	lines := slices.DeleteFunc(r.ordered(), func(l line) bool { return l.row.target == 0 || !l.unit.hasRatio() })
	most := 1.0
	for _, l := range lines {
		most = max(most, l.row.target, l.ratio(gatewayName))
	}
	x := func(ratio float64) float64 { return math.Round(barsLeft + barsWidth*ratio/most) }
	bottom := chartTop + barPitch*len(lines)

	var svg bytes.Buffer
	text := func(x float64, y int, attributes, content string) {
		fmt.Fprintf(&svg, "<text x=\"%g\" y=\"%d\" %s>%s</text>\n", x, y, attributes, html.EscapeString(content))
	}
	box := func(x float64, y int, width float64, height int, colour string) {
		fmt.Fprintf(&svg, "<rect x=\"%g\" y=\"%d\" width=\"%g\" height=\"%d\" fill=%q/>\n", x, y, width, height, colour)
	}
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="13" fill="#1f2328">`+"\n", chartWidth, bottom+32)
	box(0, 0, chartWidth, bottom+32, "#ffffff")
	text(20, 30, `font-size="16" font-weight="bold"`, "Outcrop's cost, as a multiple of a plain reverse proxy's")
	text(20, 52, `fill="#59636e"`, "CPU per request; for idle streams, peak memory. Shorter is better. Grey is the target.")
	for i, l := range lines {
		y, ratio := chartTop+barPitch*i, l.ratio(gatewayName)
		text(barsLeft-10, y+15, `text-anchor="end"`, l.row.name+": "+l.row.title)
		box(barsLeft, y, x(l.row.target)-barsLeft, 22, "#e1e5ea")
		box(barsLeft, y+5, x(ratio)-barsLeft, 12, "#2f6fbf")
		text(x(max(ratio, l.row.target))+6, y+15, `font-weight="bold"`, fmt.Sprintf("%.1f x", ratio))
	}
	box(x(1), chartTop-6, 1, bottom-chartTop+6, "#1f2328")
	text(x(1), bottom+16, `text-anchor="middle" fill="#59636e"`, "the proxy: 1 x")
	svg.WriteString("</svg>\n")
	return os.WriteFile(file, svg.Bytes(), 0o644)
}
