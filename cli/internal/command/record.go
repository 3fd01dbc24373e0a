package command

import (
	"os"
	"time"
)

// chooseRecordingPath settles --out on the caller's side. The Gateway writes the file, since this process ends first.
func (c call) chooseRecordingPath() (err error) {
	out := c.params.String("out")
	if !c.params.Has("out") {
		out = c.home.Path("recordings", time.Now().Format("20060102-150405.000000")+".webm")
		if err := os.MkdirAll(c.home.Path("recordings"), 0o700); err != nil {
			return unwritable(err)
		}
	}
	c.params["out"], err = c.destination(out)
	return err
}
