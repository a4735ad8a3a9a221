package sources

import (
	"bytes"
	"sync"
)

const (
	unstoredBytes = 16 << 20
	// frameOverhead is about what keeping a frame costs beyond its bytes.
	frameOverhead = 32
)

// unstored holds a destination's frames, through any number of connections,
// until a JetStream stream says that it has them. They are numbered from 0.
type unstored struct {
	health *health

	mu     sync.Mutex
	frames [][]byte
	first  uint64 // the number of frames[0]
	bytes  int
	// pointless says that no stream kept the subject when the server was last asked.
	pointless bool
}

// add keeps a frame, and drops the oldest if there is no room.
func (u *unstored) add(frame []byte) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.frames, u.bytes = append(u.frames, bytes.Clone(frame)), u.bytes+len(frame)+frameOverhead
	for u.bytes > unstoredBytes || u.pointless && len(u.frames) > 0 {
		u.shift()
		u.health.drop(1)
	}
}

func (u *unstored) shift() {
	u.bytes -= len(u.frames[0]) + frameOverhead
	u.frames[0] = nil
	u.frames, u.first = u.frames[1:], u.first+1
}

// from gives the oldest frame with at least that number, if there is one.
func (u *unstored) from(least uint64) (frame []byte, number uint64, ok bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	number = max(least, u.first)
	if i := number - u.first; i < uint64(len(u.frames)) {
		return u.frames[i], number, true
	}
	return nil, 0, false
}

// release forgets a frame that has been answered, and reports false if an older one has not.
func (u *unstored) release(number uint64) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if number == u.first && len(u.frames) > 0 {
		u.shift()
	}
	return number < u.first
}

// giveUp counts the frames as dropped, and so all that are added until resume.
func (u *unstored) giveUp() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.health.drop(int64(len(u.frames)))
	u.frames, u.first, u.bytes, u.pointless = nil, u.first+uint64(len(u.frames)), 0, true
}

func (u *unstored) resume() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.pointless = false
}
