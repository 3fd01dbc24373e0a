package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"abg/adapters/fault"
	"abg/gateway/beacon"
	"abg/gateway/safefile"
)

const (
	currentName = "audit.jsonl"
	headName    = "audit.head"
	mostOwed    = 1000
	// syncAfter leaves the disk the rest of the 100 ms within which a row is to be on it.
	syncAfter = 40 * time.Millisecond
	// DefaultRotateBytes is the size at which the log moves to audit-<last row>.jsonl. Nothing is ever deleted.
	DefaultRotateBytes = 16 << 20
)

// File is a Sink in a folder. Only one process may write to it.
//
// It opens the log anew for each row, so that a log that was moved or replaced is noticed and never written past.
type File struct {
	dir         string
	rotateBytes int64
	appended    beacon.Beacon

	mu   sync.Mutex
	head Head
	// stored is what the head's file holds. It never runs ahead of the rows on disk, or a power cut would look like
	// their removal.
	stored Head
	// headless means that the file does not vouch for the log. It is left as it is until Repair.
	headless bool
	// unsynced is set while the log has rows that may not be on disk, and runs out when they are due there.
	unsynced *time.Timer
	// syncFailure keeps further rows out until a Sync has worked.
	syncFailure error
	// size is the log's length after the last row. When the file says otherwise, its tail is read again.
	size int64
	// unfinished holds the writes that are running now, which tells them from those that a crash cut short.
	unfinished map[int64]bool
	// owed holds the rows that could not be written, of what happened all the same. They go before any other.
	owed []Row
}

// NewFile returns the log in dir. It touches nothing before the first use.
func NewFile(dir string, rotateBytes int64) *File {
	return &File{dir: dir, rotateBytes: rotateBytes, size: -1, unfinished: map[int64]bool{}}
}

// Append implements Sink. The row survives a crash of this process at once, and a power cut after syncAfter.
func (f *File) Append(row Row) (int64, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.appended.Flash()
	delete(f.unfinished, row.Completes)
	row.Time = now()
	err := f.retrySync()
	if err == nil {
		err = f.appendOwed()
	}
	if err == nil {
		err = f.append(row)
	}
	if err != nil {
		f.size = -1
		// A call that cannot be logged is refused. What a user does to a share, or a write that has run, is not undone.
		if happened := row.Agent == "" || row.Completes != 0 && row.Outcome != Pending; happened && len(f.owed) < mostOwed {
			f.owed = append(f.owed, row)
		}
		return 0, unavailable(err)
	}
	if row.Outcome == Pending {
		f.unfinished[f.head.Seq] = true
	}
	return f.head.Seq, nil
}

// Changed implements Sink.
func (f *File) Changed() <-chan struct{} { return f.appended.Next() }

func (f *File) appendOwed() error {
	for ; len(f.owed) > 0; f.owed = f.owed[1:] {
		if err := f.append(f.owed[0]); err != nil {
			return err
		}
	}
	return nil
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

func (f *File) append(row Row) error {
	if f.size >= f.rotateBytes {
		if err := f.rotate(); err != nil {
			return err
		}
	}
	log, err := f.open()
	if err != nil {
		return err
	}
	return errors.Join(f.write(log, row), log.Close())
}

func (f *File) rotate() error {
	if err := f.syncNow(); err != nil {
		return err
	}
	// A chain that has started again comes to the same numbers.
	name := fmt.Sprintf("audit-%012d", f.head.Seq)
	for exists(f.path(name + ".jsonl")) {
		name += "_"
	}
	if err := os.Rename(f.path(currentName), f.path(name+".jsonl")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// open returns the log, with f.head and f.size true of it.
func (f *File) open() (*os.File, error) {
	log, err := os.OpenFile(f.path(currentName), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	info, err := log.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", log.Name())
	}
	if err == nil && info.Size() != f.size {
		err = f.recover(log, info.Size())
	}
	if err == nil && info.Size() == 0 {
		err = safefile.SyncDir(f.dir)
	}
	if err != nil {
		f.size = -1
		return nil, errors.Join(err, log.Close())
	}
	return log, nil
}

func (f *File) write(log *os.File, row Row) error {
	line, next, err := f.head.Seal(row)
	if err != nil {
		return err
	}
	if _, err = log.WriteAt(line, f.size); err != nil {
		return errors.Join(err, log.Truncate(f.size))
	}
	f.head, f.size = next, f.size+int64(len(line))
	f.syncSoon()
	return nil
}

func (f *File) path(name string) string { return filepath.Join(f.dir, name) }

func unavailable(err error) error {
	return fault.New(fault.AuditUnavailable, "The audit log cannot be used: %v.", err)
}
