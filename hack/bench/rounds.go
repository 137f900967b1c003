package main

import (
	"context"
	"fmt"
	"os"
	"time"
)

const (
	// sprint bounds a load whose replies come at once. It gives the floor some tens of ticks.
	sprint = 2 * time.Second
	// marathon bounds one whose replies take their time.
	marathon = 20 * time.Second
)

// trial is a row with its subjects running.
type trial struct {
	row
	load, warmUp load
	// own are the floor and the gateway. The subjects add the peers.
	own, subjects []*subject
	restingMiB    map[*subject]float64
}

// measure interleaves rows and subjects, so that a drift in the machine's speed touches them all alike.
func (r *rig) measure(ctx context.Context, rows []row, rounds int) error {
	var repeated []*trial
	for _, row := range rows {
		first := len(r.running)
		t, err := r.prepare(ctx, row)
		if err != nil {
			return err
		}
		if row.workload.delayMS == 0 {
			repeated = append(repeated, t)
			continue
		}
		if err := r.take(ctx, t, marathon); err != nil {
			return err
		}
		r.stopFrom(first)
	}
	for range rounds {
		for _, t := range repeated {
			if err := r.take(ctx, t, sprint); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *rig) prepare(ctx context.Context, row row) (t *trial, err error) {
	t = &trial{row: row, restingMiB: map[*subject]float64{}}
	if t.load, err = newLoad(row.workload, row.dialect); err != nil {
		return nil, err
	}
	brief := row.workload
	brief.requests, brief.concurrency, brief.ramp, brief.delayMS = brief.warmUp, min(brief.concurrency, 8), 0, 0
	if t.warmUp, err = newLoad(brief, row.dialect); err != nil {
		return nil, err
	}
	if t.own, err = r.startSubjects(ctx, row); err != nil {
		return nil, err
	}
	if t.subjects = t.own; row.withPeers {
		t.subjects = append(t.subjects, r.peers...)
	}
	if row.gauge == cpuAndMemory || row.gauge == openStreams {
		err = r.rest(ctx, t)
	}
	return t, err
}

// rest reads each subject's size once a few small requests have loaded what it loads lazily.
func (r *rig) rest(ctx context.Context, t *trial) error {
	few, err := newLoad(workload{stream: true, deltas: 10, requests: 4, concurrency: 4}, t.dialect)
	if err != nil {
		return err
	}
	for _, s := range t.subjects {
		r.check(t, s, few.drive(ctx, s, marathon))
		resting, err := settledUsage(s.pid)
		if err == nil {
			err = resetPeak(s.pid)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		t.restingMiB[s] = resting.residentMiB
	}
	return nil
}

func (r *rig) take(ctx context.Context, t *trial, limit time.Duration) (err error) {
	fmt.Fprintln(os.Stderr, "Measuring", t.name)
	switch t.gauge {
	case cpu, cpuAndMemory:
		err = r.takeCost(ctx, t, limit)
	case firstByte:
		r.takeFirstByte(ctx, t, limit/2)
	case openStreams:
		err = r.takeOpenStreams(ctx, t, limit)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// check keeps failed replies for the end of the run, so that they cost no other figure.
func (r *rig) check(t *trial, s *subject, outcome *tally) *tally {
	if failed := outcome.failures; len(failed) > 0 {
		r.failures = append(r.failures, fmt.Errorf("%s, %s: %d of %d replies failed, first with: %w", t.name, s.name, len(failed), outcome.requests(), failed[0]))
		r.results.failed = append(r.results.failed, cell{t.name, s.name})
	}
	return outcome
}
