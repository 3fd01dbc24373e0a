package webm

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
)

// The ids of the elements that the writer looks at or makes.
const (
	idSegment            = 0x18538067
	idSeekHead           = 0x114D9B74
	idSeek               = 0x4DBB
	idSeekID             = 0x53AB
	idSeekPosition       = 0x53AC
	idInfo               = 0x1549A966
	idTimestampScale     = 0x2AD7B1
	idDuration           = 0x4489
	idTracks             = 0x1654AE6B
	idTrackEntry         = 0xAE
	idTrackNumber        = 0xD7
	idTrackType          = 0x83
	idCluster            = 0x1F43B675
	idTimestamp          = 0xE7
	idSimpleBlock        = 0xA3
	idBlockGroup         = 0xA0
	idBlock              = 0xA1
	idReferenceBlock     = 0xFB
	idCues               = 0x1C53BB6B
	idCuePoint           = 0xBB
	idCueTime            = 0xB3
	idCueTrackPositions  = 0xB7
	idCueTrack           = 0xF7
	idCueClusterPosition = 0xF1
	idVoid               = 0xEC
)

// Sizes and numbers are always written at full width, so that they can be filled in later.
const (
	width       = 8
	unknownSize = 1<<56 - 1
)

var (
	errMalformed  = errors.New("the browser sent something that is not WebM")
	errIncomplete = errors.New("the rest of the element has not come yet")
)

// header is the start of an element.
type header struct {
	id, size uint64
	length   int
}

func readHeader(data []byte) (header, error) {
	id, idLength, err := readVint(data)
	if err != nil {
		return header{}, err
	}
	size, sizeLength, err := readVint(data[idLength:])
	return header{id | 1<<(7*idLength), size, idLength + sizeLength}, err
}

// readVint reads a number whose first set bit marks its length.
func readVint(data []byte) (value uint64, length int, err error) {
	if len(data) == 0 {
		return 0, 0, errIncomplete
	}
	if length = bits.LeadingZeros8(data[0]) + 1; length > width {
		return 0, 0, errMalformed
	}
	if len(data) < length {
		return 0, 0, errIncomplete
	}
	return readUint(data[:length]) &^ (1 << (7 * length)), length, nil
}

func readUint(data []byte) (value uint64) {
	for _, b := range data {
		value = value<<8 | uint64(b)
	}
	return value
}

// children gives the bodies of the elements in a body, by id.
func children(body []byte) map[uint64][][]byte {
	found := map[uint64][][]byte{}
	for {
		h, err := readHeader(body)
		if err != nil || h.size > uint64(len(body)-h.length) {
			return found
		}
		end := h.length + int(h.size)
		found[h.id], body = append(found[h.id], body[h.length:end]), body[end:]
	}
}

// child gives the body of the first element with that id, or nil.
func child(body []byte, id uint64) []byte { return append(children(body)[id], nil)[0] }

func number(value uint64) []byte { return binary.BigEndian.AppendUint64(nil, value) }
func idBytes(id uint64) []byte   { return number(id)[bits.LeadingZeros64(id)/8:] }
func sizeBytes(n uint64) []byte  { return number(1<<56 | n) }

func element(id uint64, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(idBytes(id), sizeBytes(uint64(len(body))), body)
}
