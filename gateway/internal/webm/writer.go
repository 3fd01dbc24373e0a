// Package webm turns a browser's live WebM, which has no duration and no index, into a file that has both. It works as
// the stream arrives, so that the file plays, with its duration, wherever it is cut off.
package webm

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"math"
	"slices"
	"time"
)

const (
	// maxElementBytes is far more than any frame, and bounds what is held in memory.
	maxElementBytes = 32 << 20
	videoTrackType  = 1
	keyframeFlag    = 0x80
)

// Writer writes only whole elements. Its positions are from the start of the file, and 0 until they are known.
type Writer struct {
	file    io.WriterAt
	size    int64
	pending []byte
	err     error

	segmentAt, infoAt, durationAt, tracksAt, clusterAt int64

	videoTrack uint64
	tick       time.Duration
	// clusterTime and lastTime are in ticks.
	clusterTime, lastTime int64
	cues                  []byte
}

// NewWriter starts at the beginning of the file.
func NewWriter(file io.WriterAt) *Writer { return &Writer{file: file} }

// Size is the number of bytes in the file.
func (w *Writer) Size() int64 { return w.size }

// Duration is the time of the latest frame.
func (w *Writer) Duration() time.Duration { return time.Duration(w.lastTime) * w.tick }

// Add takes the next part of the stream, which may end anywhere.
func (w *Writer) Add(part []byte) error {
	w.pending = append(w.pending, part...)
	for w.err == nil {
		used, err := w.take(w.pending)
		if errors.Is(err, errIncomplete) {
			break
		}
		w.pending, w.err = w.pending[used:], cmp.Or(w.err, err)
	}
	if w.durationAt > 0 {
		w.patch(w.durationAt, number(math.Float64bits(float64(w.lastTime))))
	}
	return w.err
}

// Finish adds the index, and the sizes that were left open.
func (w *Writer) Finish() error {
	if len(w.cues) == 0 {
		return w.err
	}
	w.closeCluster()
	cuesAt := w.size
	w.put(element(idCues, w.cues))
	w.patch(w.segmentAt, w.seekHead(cuesAt))
	w.patch(w.segmentAt-width, sizeBytes(uint64(w.size-w.segmentAt)))
	return w.err
}

func (w *Writer) take(data []byte) (used int, err error) {
	h, err := readHeader(data)
	switch {
	case err != nil:
		return 0, err
	case h.id == idSegment:
		w.put(idBytes(idSegment), sizeBytes(unknownSize))
		w.segmentAt = w.size
		w.put(element(idVoid, make([]byte, len(w.seekHead(0))-len(element(idVoid)))))
		return h.length, nil
	case h.id == idCluster:
		w.closeCluster()
		w.clusterAt = w.size
		w.put(idBytes(idCluster), sizeBytes(unknownSize))
		return h.length, nil
	case h.size > maxElementBytes:
		return 0, errMalformed
	case len(data) < h.length+int(h.size):
		return 0, errIncomplete
	}
	whole := data[:h.length+int(h.size)]
	w.takeWhole(h.id, whole, whole[h.length:])
	return len(whole), nil
}

func (w *Writer) takeWhole(id uint64, whole, body []byte) {
	switch id {
	case idSeekHead, idCues:
		return // Their positions would be wrong in this file.
	case idInfo:
		w.putInfo(body)
		return
	case idTracks:
		w.tracksAt = w.size
		for _, entry := range children(body)[idTrackEntry] {
			if readUint(child(entry, idTrackType)) == videoTrackType {
				w.videoTrack = readUint(child(entry, idTrackNumber))
			}
		}
	case idTimestamp:
		w.clusterTime = int64(readUint(body))
	}
	if w.put(whole); id == idSimpleBlock {
		w.noteBlock(body, false)
	} else if id == idBlockGroup {
		w.noteBlock(child(body, idBlock), child(body, idReferenceBlock) == nil)
	}
}

// putInfo puts the duration last, where it is easy to find again.
func (w *Writer) putInfo(body []byte) {
	fields := children(body)
	delete(fields, idDuration)
	var kept []byte
	for _, id := range slices.Sorted(maps.Keys(fields)) {
		kept = append(kept, element(id, fields[id][0])...)
	}
	w.tick = cmp.Or(time.Duration(readUint(child(body, idTimestampScale))), time.Millisecond)
	w.infoAt = w.size
	w.put(element(idInfo, kept, element(idDuration, number(0))))
	w.durationAt = w.size - width
}

func (w *Writer) noteBlock(block []byte, standsAlone bool) {
	track, length, err := readVint(block)
	if err != nil || len(block) < length+3 {
		w.err = cmp.Or(w.err, errMalformed)
	}
	if w.err != nil {
		return
	}
	at := max(0, w.clusterTime+int64(int16(readUint(block[length:length+2]))))
	w.lastTime = max(w.lastTime, at)
	if track == w.videoTrack && (standsAlone || block[length+2]&keyframeFlag != 0) {
		position := element(idCueTrackPositions, element(idCueTrack, number(track)), w.position(idCueClusterPosition, w.clusterAt))
		w.cues = append(w.cues, element(idCuePoint, element(idCueTime, number(uint64(at))), position)...)
	}
}

func (w *Writer) closeCluster() {
	if w.clusterAt > 0 {
		sizeAt := w.clusterAt + int64(len(idBytes(idCluster)))
		w.patch(sizeAt, sizeBytes(uint64(w.size-sizeAt-width)))
	}
}

func (w *Writer) seekHead(cuesAt int64) []byte {
	seek := func(id uint64, at int64) []byte {
		return element(idSeek, element(idSeekID, idBytes(id)), w.position(idSeekPosition, at))
	}
	return element(idSeekHead, seek(idInfo, w.infoAt), seek(idTracks, w.tracksAt), seek(idCues, cuesAt))
}

func (w *Writer) position(id uint64, at int64) []byte {
	return element(id, number(uint64(at-w.segmentAt)))
}

func (w *Writer) put(parts ...[]byte) {
	for _, part := range parts {
		if w.patch(w.size, part); w.err == nil {
			w.size += int64(len(part))
		}
	}
}

func (w *Writer) patch(at int64, data []byte) {
	if w.err == nil {
		_, w.err = w.file.WriteAt(data, at)
	}
}
