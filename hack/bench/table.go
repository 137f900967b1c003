package main

import (
	"fmt"
	"io"
	"math"
	"strings"
)

func (r *results) writeTable(w io.Writer, peers []string) {
	write := func(cells []string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }
	heads := append([]string{"Row", "Figure", floorName, gatewayName, "Ratio", "Target"}, peers...)
	write(heads)
	fmt.Fprintln(w, strings.Repeat("|---", len(heads))+"|")
	for _, l := range r.ordered() {
		cells := []string{l.row.name + ": " + l.row.title, string(l.unit), r.value(l, floorName), r.value(l, gatewayName), l.ratioText(gatewayName), r.verdict(l)}
		for _, peer := range peers {
			text := r.value(l, peer)
			if ratio := l.ratioText(peer); ratio != "" {
				text += " (" + ratio + ")"
			}
			cells = append(cells, text)
		}
		write(cells)
	}
	for _, l := range r.ordered() {
		if i := r.index(l.row.baseline, l.unit); i >= 0 {
			growth := func(subject string) string { return digits(l.figure(subject)/r.lines[i].figure(subject)) + " x" }
			write(append([]string{l.row.name + " over " + l.row.baseline, string(l.unit), growth(floorName), growth(gatewayName), "", l.row.growth}, make([]string, len(peers))...))
		}
	}
	if len(r.failed) > 0 {
		fmt.Fprintln(w, "\n† Some replies failed.")
	}
}

func (r *results) value(l line, subject string) string {
	if l.samples[subject] == nil {
		return ""
	}
	text := digits(l.figure(subject))
	if l.unit.isCount() {
		text = fmt.Sprint(l.figure(subject))
	}
	if r.hasFailed(l, subject) {
		text += " †"
	}
	return text
}

func (l line) ratioText(subject string) string {
	if l.samples[subject] == nil || !l.unit.hasRatio() && l.unit != addedWait {
		return ""
	}
	return digits(l.ratio(subject)) + " x"
}

func (r *results) verdict(l line) string {
	got, suffix := l.ratio(gatewayName), "x"
	switch {
	case l.unit == addedWait:
		got, suffix = l.figure(gatewayName), "ms"
	case l.row.target == 0 || !l.unit.hasRatio():
		return ""
	}
	outcome := "missed"
	if got <= l.row.target && !r.hasFailed(l, gatewayName) && !r.hasFailed(l, floorName) {
		outcome = "met"
	}
	return fmt.Sprintf("%g %s: %s", l.row.target, suffix, outcome)
}

// digits shows about three of them.
func digits(value float64) string {
	decimals := 3
	for limit := 1.0; decimals > 0 && math.Abs(value) >= limit; limit *= 10 {
		decimals--
	}
	return fmt.Sprintf("%.*f", decimals, value)
}
