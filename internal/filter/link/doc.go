// Package link is the wire format of the Dual Kalman Filter and its recovery
// from faults, as docs/format-link.md sets them out. It does no I/O and is told
// the time, in Unix seconds.
//
// # Loss
//
// One lost update would leave the two filters apart in silence, so a [Receiver]
// uses a frame only after all those before it, or after a key frame, which
// restarts everything. It asks for missing frames, and a [Transmitter] keeps the
// last 1024 and waits at 64 unconfirmed ones. While nobody answers, a transmitter
// keeps to 200 frames a second, sends each three times, and begins a key frame
// about every 16 frames or each minute. In a file they are 8 KB apart or more.
//
// # Energy
//
// A packet costs far more than a byte. So a heartbeat carries the count of the
// samples suppressed, goes with a reading, and follows the readings' pace; repairs
// join the next packet where they can. Each key frame promises a longest silence,
// and a new one is sent if the pace changes. A [Gauge] runs the same transmitter
// on the rows' own time, to count what a simulation would send.
//
// # Replays
//
// A signed frame is used once: a [Ledger] knows how far each stream has been read
// for as long as its stamps could pass as fresh, and frames from before the ledger
// began are refused. A file is not checked. Signed or not, a receiver never answers
// with more bytes than it got, and keeps at most 32 senders, 2048 channels and 1024
// waiting frames.
package link
