package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"time"
)

// Write is like [os.WriteFile]. The file gets the permissions of its folder.
func Write(name string, content []byte, _ os.FileMode) error {
	file, err := Create(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }() // an earlier error is more useful
	if _, err := file.Write(content); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// Create makes a temporary file beside name.
func Create(name string) (Pending, error) {
	file, err := os.CreateTemp(filepath.Dir(name), "."+filepath.Base(name))
	return &pending{File: file, target: name}, err
}

type pending struct {
	*os.File
	target   string
	replaced bool
}

func (p *pending) CloseAtomicallyReplace() error {
	if err := errors.Join(p.Sync(), p.Close()); err != nil {
		return err
	}
	// Windows cannot replace a file that is open, and virus scanners open each new file for a moment.
	err := os.Rename(p.Name(), p.target)
	for end := time.Now().Add(2 * time.Second); err != nil && time.Now().Before(end); {
		time.Sleep(20 * time.Millisecond)
		err = os.Rename(p.Name(), p.target)
	}
	p.replaced = err == nil
	return err
}

func (p *pending) Cleanup() error {
	if p.replaced {
		return nil
	}
	_ = p.Close() // it may be closed already
	return os.Remove(p.Name())
}
