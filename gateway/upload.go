package gateway

import (
	"abg/adapters"
	"abg/adapters/fault"
	"abg/gateway/internal/call"
)

// chunkBytes keeps each message of an upload, and so the Gateway's memory, small.
const chunkBytes = 2 << 20

// stageFiles fetches an upload's files from the caller only now, once the user has allowed it.
func stageFiles(in *call.Invocation, check adapters.Check) error {
	for index, file := range in.Params.Files("file") {
		for offset := int64(0); offset < file.Size; offset += chunkBytes {
			if err := stage(in, adapters.Chunk{Check: check.ID, File: index, Offset: offset}, int(min(chunkBytes, file.Size-offset))); err != nil {
				return err
			}
		}
	}
	return nil
}

// stage gives each chunk the command's whole time, so that a large file is slow but a stalled one still fails.
func stage(in *call.Invocation, chunk adapters.Chunk, size int) (err error) {
	defer in.StopClock()()
	ctx, cancel := in.Timed(in.Untimed)
	defer cancel()
	if chunk.Data, err = in.Caller.Fetch(ctx, chunk.File, chunk.Offset, size); err != nil {
		return err
	}
	if len(chunk.Data) != size {
		return fault.New(fault.FileAttachFailed, "%s changed, or could not be read, while it was being sent.", in.Params.Files("file")[chunk.File].Name).
			WithHint("Wait until the file is complete, and try again.")
	}
	return in.Tab.Stage(ctx, chunk)
}
