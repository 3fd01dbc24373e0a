package pointing_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"os/exec"
	"slices"
	"strconv"
	"testing"

	. "abg/testbed/driver"
)

// video is a file, as FFmpeg's programs see it.
type video struct {
	t    *testing.T
	path string
}

func (v video) run(program string, args ...string) (output []byte, complaints string) {
	v.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(program, append([]string{"-v", "error"}, args...)...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		v.t.Fatalf("%s %v: %v: %s", program, args, err, &stderr)
	}
	return output, stderr.String()
}

func (v video) probe(args ...string) (found JSON) {
	v.t.Helper()
	output, _ := v.run("ffprobe", append(args, "-of", "json", v.path)...)
	Check(v.t, json.Unmarshal(output, &found.Value))
	return found
}

func seconds(value JSON) float64 {
	number, _ := strconv.ParseFloat(value.String(), 64)
	return number
}

// plays checks that picture and sound decode from start to end, and returns the duration in the file's header.
func (v video) plays(atLeast float64) float64 {
	v.t.Helper()
	found := v.probe("-show_format", "-show_streams", "-count_frames")
	for _, codec := range []string{"vp8", "opus"} {
		if seconds(found.At("streams").Where("codec_name", codec).At(0, "nb_read_frames")) < 2*atLeast {
			v.t.Errorf("too little %s in %v", codec, found)
		}
	}
	_, complaints := v.run("ffprobe", "-count_frames", "-show_streams", v.path)
	Equal(v.t, complaints, "")
	duration := seconds(found.At("format", "duration"))
	if last := seconds(v.probe("-show_entries", "packet=pts_time").At("packets", -1, "pts_time")); duration < atLeast || math.Abs(last-duration) > 0.5 {
		v.t.Errorf("the duration is %v and the last packet is at %v; want at least %v", duration, last, atLeast)
	}
	return duration
}

// frames are one pixel of every frame.
func (v video) frames(x, y int, options ...string) (colours []string) {
	v.t.Helper()
	crop := "format=rgb24,crop=1:1:" + strconv.Itoa(x) + ":" + strconv.Itoa(y)
	pixels, _ := v.run("ffmpeg", append(options, "-i", v.path, "-an", "-vf", crop, "-vsync", "passthrough", "-f", "rawvideo", "-")...)
	for pixel := range slices.Chunk(pixels, 3) {
		name := "grey"
		if brightest := slices.Max(pixel); brightest-slices.Min(pixel) > 100 {
			name = []string{"red", "green", "blue"}[slices.Index(pixel, brightest)]
		}
		colours = append(colours, name)
	}
	return slices.Compact(colours)
}

// reaches waits until a running recording has the colour at a point. On a busy machine the picture lags behind the sound.
func (v video) reaches(x, y int, colour string) {
	v.t.Helper()
	Eventually(v.t, "the recording shows "+colour, func() bool { return slices.Contains(v.frames(x, y), colour) })
}

// loudness is the peak of the sound, from 0 to 1.
func (v video) loudness() (peak float64) {
	v.t.Helper()
	samples, _ := v.run("ffmpeg", "-i", v.path, "-vn", "-ac", "1", "-f", "s16le", "-")
	for sample := range slices.Chunk(samples, 2) {
		peak = max(peak, float64(int16(binary.LittleEndian.Uint16(sample)))/math.MaxInt16)
	}
	return peak
}
