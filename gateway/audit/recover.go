package audit

import (
	"errors"
	"os"
)

// recover mends the two things that a crash can leave: half a row, and a head that is behind the rows. Anything else
// stays as it is, so that Verify keeps finding the damage.
func (f *File) recover(log *os.File, size int64) error {
	if f.stored != f.head {
		if err := f.syncNow(); err != nil {
			return err
		}
	}
	f.size = size
	stored, lost := readHead(f.dir)
	if lost != nil && !isLost(lost) {
		return lost
	}
	end, err := readTail(log, size, stored)
	if err != nil {
		return err
	}
	f.head, f.stored, f.headless = stored, stored, false
	switch {
	case lost != nil:
		err = f.goOnWithoutHead(log, lost)
	case end.followsHead:
		f.head = end.last.head()
		err = f.syncNow()
	case end.last.head() != stored:
		err = f.distrustUnfitHead(log)
	}
	if err != nil || len(end.torn) == 0 {
		return err
	}
	if stored, _ := unseal(end.torn); stored.Hash != "" && stored.Hash == f.head.Hash || end.hasLine && end.last.Hash != f.head.Hash {
		// Not a crash: this belongs to a row that was complete once. It is kept, on a line of its own.
		_, err = log.WriteAt([]byte("\n"), f.size)
		f.size++
		return err
	}
	f.size -= int64(len(end.torn))
	if err := log.Truncate(f.size); err != nil {
		return err
	}
	return f.write(log, Row{Time: now(), Action: "recover", Outcome: OK, Details: map[string]any{"droppedBytes": len(end.torn)}})
}

// tail is how a log ends.
type tail struct {
	// torn is what follows the last line break.
	torn    []byte
	last    link
	hasLine bool
	// followsHead means that whole rows lead from the stored head to the last one.
	followsHead bool
}

func readTail(log *os.File, size int64, stored Head) (end tail, _ error) {
	var later link
	first := true
	for line, err := range linesBackward(log, size) {
		if err != nil {
			return end, err
		}
		if first {
			end.torn, first = line, false
			continue
		}
		row, intact := unseal(line)
		if !end.hasLine {
			end.last, end.hasLine = row, true
		} else if later.Prev != row.Hash {
			break
		}
		if later = row; !intact || row.Seq <= stored.Seq+1 {
			end.followsHead = intact && row.Seq == stored.Seq+1 && row.Prev == stored.Hash
			break
		}
	}
	return end, nil
}

// goOnWithoutHead continues from the newest whole row, so that losing the head damages no row. With no rows and no
// head, the log is a new one.
func (f *File) goOnWithoutHead(log *os.File, lost error) error {
	newest, err := f.newestWholeRow(log)
	if err == nil && errors.Is(lost, errHeadMissing) && f.size == 0 && newest.Seq == 0 {
		return f.replaceHead(Head{})
	}
	f.head, f.headless = newest, true
	return err
}

// distrustUnfitHead treats as lost a head that is not the newest row's. One that is ahead of the rows tells that some
// were removed, so the chain goes on from it.
func (f *File) distrustUnfitHead(log *os.File) error {
	newest, err := f.newestWholeRow(log)
	if newest.Seq >= f.stored.Seq && newest.Hash != f.stored.Hash {
		f.head, f.headless = newest, true
	}
	return err
}

func (f *File) newestWholeRow(log *os.File) (newest Head, err error) {
	v := view{current: log, size: f.size}
	v.rotated, err = rotatedIn(f.dir)
	for index := len(v.rotated); index >= 0 && err == nil && newest.Seq == 0; index-- {
		err = v.with(index, func(file *os.File, size int64) error {
			for line, err := range linesBackward(file, size) {
				if row, intact := unseal(line); intact {
					newest = row.head()
					return nil
				} else if err != nil {
					return err
				}
			}
			return nil
		})
	}
	return newest, err
}
