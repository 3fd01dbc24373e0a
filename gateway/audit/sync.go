package audit

import (
	"errors"
	"io/fs"
	"os"
	"time"
)

// Sync implements Sink.
func (f *File) Sync() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.syncNow(); err != nil {
		return unavailable(err)
	}
	return nil
}

func (f *File) syncSoon() {
	if f.unsynced == nil {
		f.unsynced = time.AfterFunc(syncAfter, f.syncBehind)
	}
}

// syncBehind waits for the disk without the lock, so that no command waits with it. A failure is told by the next Append.
func (f *File) syncBehind() {
	f.mu.Lock()
	head := f.head
	f.unsynced = nil
	f.mu.Unlock()
	err := syncFile(f.path(currentName))

	f.mu.Lock()
	if err == nil && f.stored.Seq < head.Seq && head.Seq <= f.head.Seq {
		err = f.storeHead(head)
	}
	f.mu.Unlock()
	if err == nil {
		err = syncFile(f.path(headName))
	}
	if err != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.syncFailure = err
	}
}

func (f *File) syncNow() (err error) {
	if f.syncFailure == nil && !f.headless && f.stored == f.head {
		return nil
	}
	if err = syncFile(f.path(currentName)); err == nil {
		err = f.storeHead(f.head)
	}
	f.syncFailure = err
	return err
}

func (f *File) retrySync() error {
	if f.syncFailure == nil {
		return nil
	}
	return f.syncNow()
}

// syncFile passes a file that has been moved away, which the next row notices.
func syncFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
