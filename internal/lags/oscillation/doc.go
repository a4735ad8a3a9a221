// Package oscillation finds the channels that share a sustained period, and
// tells when and where it began. Phases cannot say which channel leads, so the
// first mover is known by when each began. It has no I/O, clock or global
// state.
//
// # Method
//
//  1. Nominate (lines.go). On each level of a channel's history, take the
//     spectrum of the changes in up to four windows of 512 cells. A peak 30
//     times the median power on both sides nominates a period. Harmonics of a
//     slower cycle, and aliases that averaging makes of a faster one, are
//     dropped.
//  2. Follow (envelope.go). A line and a sinusoid, fitted to each two periods,
//     give the amplitude and phase through time.
//  3. Test (spell.go). A spell is the stretch in which the amplitude is mostly
//     above half its usual size. It must last five periods, keep its phase from
//     one fit to the next, and be larger than the steps of a drifting,
//     quantised reading would make it. It has ended after three quiet periods.
//  4. Date. A spell has a start if the amplitude before it was under 30% of its
//     own. The start gets an interval, which widens with noise, a slow rise or
//     a gap.
//  5. Group (group.go). Spells that overlap in time, with periods within 1%
//     (more if short or irregular), are one oscillation. A channel is first if
//     its interval ends before all the others begin.
//
// The search also runs at fixed ticks, before the histories lose their oldest
// cells, so a start is known however long ago it was. A spell that has ended is
// dropped after 16 to 500 periods, sooner with many channels.
package oscillation
