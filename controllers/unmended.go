package controllers

import (
	"slices"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

const (
	maxUnmended     = 32
	maxUnmendedText = 256
)

// unmendedBy adds up the pods' refusals, and keeps the most frequent.
func unmendedBy(pods fleet) (all []v1alpha1.UnmendedRefusal) {
	sums := map[v1alpha1.UnmendedRefusal]int64{}
	for _, pod := range pods.serving {
		for _, refusal := range pod.unmended {
			sums[v1alpha1.UnmendedRefusal{Model: clip(refusal.Model, maxUnmendedText), Shape: clip(refusal.Shape, maxUnmendedText)}] += refusal.Count
		}
	}
	for refusal, sum := range sums {
		refusal.Count = firstDigitOnly(sum)
		all = append(all, refusal)
	}
	slices.SortFunc(all, policy.CompareUnmended)
	return all[:min(len(all), maxUnmended)]
}

// firstDigitOnly rounds 347 down to 300, so that steady refusals do not rewrite the status at every poll.
func firstDigitOnly(n int64) int64 {
	unit := int64(1)
	for n/unit >= 10 {
		unit *= 10
	}
	return n / unit * unit
}
