package sources

import (
	"fmt"
	"strings"
	"testing"
)

func emptied(t *testing.T, q *queue) (chunks []Chunk) {
	check(t, q.flush(new(page), func(c Chunk) error {
		chunks = append(chunks, c)
		return nil
	}))
	return chunks
}

func TestFullQueueCountsAndBreaks(t *testing.T) {
	q := newQueue(newHealth(""))
	q.push(Chunk{Peer: "lucky", Data: []byte("1"), Whole: true})
	q.push(Chunk{Peer: "big", Data: make([]byte, queueBytes-1), Whole: true})
	q.push(Chunk{Peer: "big", Data: []byte("lost"), Whole: true})
	q.push(Chunk{Data: []byte("two\nlines\nand a ha")})
	equal(t, "queued", len(emptied(t, q)), 2)
	equal(t, "dropped", q.health.status().Dropped, 3)

	for range 2 {
		q.push(Chunk{Peer: "lucky", Data: []byte("2"), Whole: true})
		q.push(Chunk{Peer: "big", Data: []byte("3"), Whole: true})
		q.push(Chunk{Data: []byte("lf\n")})
	}
	chunks := emptied(t, q)
	equal(t, "lucky", transcript(chunks, "lucky"), "2|2|")
	equal(t, "big", transcript(chunks, "big"), "<break>3|3|")
	equal(t, "stream", transcript(chunks, ""), "<break><cut>lf\nlf\n")
}

func TestFullQueueCountsLines(t *testing.T) {
	q := newQueue(newHealth(""))
	q.push(Chunk{Peer: "big", Data: make([]byte, queueBytes), Whole: true})
	q.push(Chunk{Peer: "big", Data: []byte(rows(0, 20)), Whole: true})
	q.push(Chunk{Data: []byte("whole\nlines\n")})
	equal(t, "dropped", q.health.status().Dropped, 22)
	emptied(t, q)
	q.push(Chunk{Data: []byte("sound\n")})
	equal(t, "stream", transcript(emptied(t, q), ""), "<break>sound\n")
}

func TestTopicsAreBounded(t *testing.T) {
	q := newQueue(newHealth(""))
	for i := range maxTopics + 5 {
		q.push(Chunk{Peer: fmt.Sprint(i), Data: []byte("1"), Whole: true})
	}
	q.push(Chunk{Peer: "0", Data: []byte("2"), Whole: true})
	equal(t, "an early topic", transcript(emptied(t, q), "0"), "1|2|")
	status := q.health.status()
	equal(t, "dropped", status.Dropped, 5)
	equal(t, status.Problem, strings.Contains(status.Problem, fmt.Sprint(maxTopics, " topics")), true)
}
