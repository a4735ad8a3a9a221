package sources

import (
	"cmp"
	"context"
	"sync"
)

const (
	queueBytes  = 16 << 20
	queueChunks = 1 << 17
	maxPeers    = 1024
	// maxTopics is more, as a topic is often one channel and holds no socket.
	maxTopics = 8192

	tooManyTopics  = "more than 8192 topics; the rest are dropped, so narrow the wildcard"
	tooManySenders = "more than 1024 senders; the rest are dropped"
)

// queue stands between a transport that cannot wait and an emit that may
// block. One page fills while the other is emitted, so that nothing is
// allocated once both have grown.
type queue struct {
	health *health
	ready  chan struct{}

	mu         sync.Mutex
	filling    page
	peers      map[string]*queuePeer // all so far
	everBroken bool
}

type queuePeer struct {
	lineTally
	broken bool // it is owed a Break
	cut    bool // and with that a Cut, unless its chunks are whole
}

type page struct {
	data   []byte
	chunks []queued
}

// queued is a Chunk whose data ends at that offset in its page.
type queued struct {
	Chunk
	end int
}

func newQueue(h *health) *queue {
	return &queue{health: h, ready: make(chan struct{}, 1), peers: map[string]*queuePeer{}}
}

// push copies a chunk in, or counts it as dropped.
func (q *queue) push(c Chunk) {
	q.mu.Lock()
	defer q.mu.Unlock()
	peer, p := q.peerOf(&c), &q.filling
	if peer == nil {
		return
	}
	if len(p.chunks) >= queueChunks || len(p.data)+len(c.Data) > queueBytes {
		q.health.drop(peer.lose(&c))
		peer.broken, peer.cut = true, peer.midLine
		return
	}
	peer.mark(&c)
	p.data = append(p.data, c.Data...)
	c.Data = nil
	if p.chunks = append(p.chunks, queued{c, len(p.data)}); len(p.chunks) == 1 {
		signal(q.ready)
	}
}

// admit does push's bookkeeping for a chunk that need not be queued: it sets
// any Break that is owed, or counts the chunk as dropped for want of a place.
func (q *queue) admit(c *Chunk) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	peer := q.peerOf(c)
	if peer != nil {
		peer.mark(c)
	}
	return peer != nil
}

// peerOf counts the chunk as dropped, and gives nil, if there are too many peers.
func (q *queue) peerOf(c *Chunk) *queuePeer {
	peer := q.peers[c.Peer]
	if peer == nil && len(q.peers) >= maxTopics {
		q.health.drop(linesIn(c))
		q.health.warnForGood(tooManyTopics)
	} else if peer == nil {
		peer = &queuePeer{broken: q.everBroken, cut: true}
		q.peers[c.Peer] = peer
	}
	return peer
}

// mark gives a chunk that is kept the flags that it is owed.
func (p *queuePeer) mark(c *Chunk) {
	if p.broken {
		c.Break, c.Cut, p.broken = true, c.Cut || p.cut && !c.Whole, false
	}
	p.keep(c)
}

// breakAll records a loss that may have struck any peer, even one that was
// last heard before a checkpoint.
func (q *queue) breakAll() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.everBroken = true
	for _, peer := range q.peers {
		peer.broken, peer.cut = true, true
	}
}

// signal fills a channel of one place, unless it is full.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// pump runs produce, which pushes until its context is done, and emits all
// that it pushed.
func (q *queue) pump(ctx context.Context, emit emitFunc, produce func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	produced := make(chan error, 1)
	go func() { produced <- produce(ctx) }()

	var spare page
	for {
		select {
		case <-q.ready:
			if err := q.flush(&spare, emit); err != nil {
				cancel()
				return cmp.Or(err, <-produced)
			}
		case err := <-produced:
			if refused := q.flush(&spare, emit); refused != nil {
				return refused
			}
			return err
		}
	}
}

func (q *queue) flush(spare *page, emit emitFunc) error {
	q.mu.Lock()
	q.filling, *spare = page{spare.data[:0], spare.chunks[:0]}, q.filling
	q.mu.Unlock()
	start := 0
	for _, c := range spare.chunks {
		c.Data, start = spare.data[start:c.end:c.end], c.end
		if err := emit(c.Chunk); err != nil {
			return err
		}
	}
	return nil
}
