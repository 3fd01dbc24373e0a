package ops

import (
	"path/filepath"
	"strings"

	"abg/adapters"
)

func recordingOps() []Op {
	return []Op{
		{
			Name: "record start", Summary: "Record a tab as video, with its sound", Class: Record, Tab: Required,
			Needs: adapters.CanRecord,
			Notes: "The user is always asked, whatever their switches say. It returns once video has come, and gives `path`. " +
				"The WebM file has the tab's own size and is written as it goes. The recording ends with the share, and the " +
				"user can end it in the popup. One tab is recorded at a time.",
			Params: []Param{
				{Name: "mic", Kind: Bool, Default: false, Keep: KeepValue, Help: "record the microphone too"},
				{Name: "out", Placeholder: "FILE", MaxBytes: 4096, Keep: KeepValue, Help: "a .webm file; by default one in the state folder"},
				force(),
			},
			Check: func(p Params) error {
				if p.Has("out") && !strings.EqualFold(filepath.Ext(p.String("out")), ".webm") {
					return invalid("--out must end in .webm.")
				}
				return nil
			},
			Main: []string{"path"}, Example: "abg record start t1 --out bug.webm",
		},
		{
			Name: "record stop", Summary: "End the recording", Class: Read,
			Notes: "Gives `path`, `bytes`, `durationMs` and `reason`, which is `stopped` unless the recording had already ended.",
			Main:  []string{"path"}, Example: "abg record stop",
		},
		{
			Name: "record status", Summary: "Say whether a tab is being recorded", Class: Read,
			Notes: "Gives `recording`, and `ref`, `path`, `bytes` and `durationMs` so far. For one that has ended without " +
				"`record stop`, it adds `reason`.",
			Main: []string{"recording"}, Example: "abg record status",
		},
	}
}
