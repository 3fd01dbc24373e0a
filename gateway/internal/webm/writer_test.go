package webm

import (
	"bytes"
	"errors"
	"slices"
	"testing"
)

type memory struct{ data []byte }

func (m *memory) WriteAt(data []byte, at int64) (int, error) {
	if at < 0 {
		return 0, errors.New("before the start")
	}
	m.data = append(m.data, make([]byte, max(0, int(at)+len(data)-len(m.data)))...)
	return copy(m.data[at:], data), nil
}

func FuzzTheFileIsTheSameWhereverTheStreamIsCut(f *testing.F) {
	track := element(idTrackEntry, element(idTrackNumber, []byte{1}), element(idTrackType, []byte{videoTrackType}))
	seed := slices.Concat(
		idBytes(idSegment), sizeBytes(unknownSize), element(idInfo, element(idTimestampScale, number(1e6))), element(idTracks, track),
		idBytes(idCluster), sizeBytes(unknownSize), element(idTimestamp, []byte{5}), element(idSimpleBlock, []byte{0x81, 0, 9, keyframeFlag, 7}),
		element(idBlockGroup, element(idBlock, []byte{0x81, 0, 40, 0, 7})),
	)
	f.Add(seed, uint(30))
	f.Fuzz(func(t *testing.T, stream []byte, cut uint) {
		write := func(cut uint) ([]byte, bool) {
			var file memory
			w := NewWriter(&file)
			err := errors.Join(w.Add(stream[:cut]), w.Add(stream[cut:]), w.Finish())
			return file.data, err == nil
		}
		whole, wholeOK := write(0)
		for _, part := range [][]byte{track, {0x81, 0, 9, keyframeFlag, 7}, {0x81, 0, 40, 0, 7}, idBytes(idCues)} {
			if bytes.Equal(stream, seed) && (!wholeOK || !bytes.Contains(whole, part)) {
				t.Errorf("the seed's file lacks %x: %x", part, whole)
			}
		}
		if parts, partsOK := write(cut % uint(len(stream)+1)); wholeOK != partsOK || wholeOK && !bytes.Equal(whole, parts) {
			t.Errorf("in one piece: %x (%v)\nin two: %x (%v)", whole, wholeOK, parts, partsOK)
		}
	})
}
