package remote

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"clconform/internal/text/atomicfile"
)

// A worker touches a few of the host's files, such as the tuner cache and the record of a reproducer. The target gets a
// copy of each, and sends back what changes. The copy of the Nth file is N/NAME in the folder Machine.Shared.

// file is a file or a folder, by its name in Machine.Shared.
type file struct {
	Name     string
	IsFolder bool
	Content  []byte
}

// shares is the host's list of shared files and folders.
type shares struct {
	mu    sync.Mutex
	paths []string
}

// add shares a file, which need not exist, and gives the name of its copy.
func (s *shares) add(file string) string {
	if whole, err := filepath.Abs(file); err == nil {
		file = whole
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.paths, file) {
		s.paths = append(s.paths, file)
	}
	return s.nameOf(slices.Index(s.paths, file))
}

func (s *shares) nameOf(i int) string { return path.Join(strconv.Itoa(i), filepath.Base(s.paths[i])) }

// sendNew sends the shares that a link has not had yet. The copy of a folder starts empty.
func (s *shares) sendNew(l *link) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ; l.shared < len(s.paths); l.shared++ {
		source, name := s.paths[l.shared], s.nameOf(l.shared)
		f := &file{Name: path.Dir(name), IsFolder: true}
		if info, err := os.Stat(source); err == nil && info.IsDir() {
			f.Name = name
		} else if err == nil && info.Mode().IsRegular() {
			if content, err := os.ReadFile(source); err == nil {
				f = &file{Name: name, Content: content}
			}
		}
		l.send(request{File: f})
	}
}

// setAside ends the name that the tuner gives to a cache that it cannot read.
const setAside = ".damaged"

// store saves a file that has changed on the target, if it is a shared file or lies in a shared folder. The target
// chooses the name, so any other is ignored.
func (s *shares) store(f *file) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, shared := range s.paths {
		rest, isWithin := strings.CutPrefix(f.Name, s.nameOf(i)+"/")
		switch {
		case isWithin && filepath.IsLocal(rest) && isFolder(shared):
			return replace(filepath.Join(shared, rest), f.Content)
		case f.Name == s.nameOf(i):
			return replace(shared, f.Content)
		case f.Name == s.nameOf(i)+setAside && !isFolder(shared):
			return replace(shared+setAside, f.Content)
		}
	}
	return nil
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// replace writes a file so that no reader sees a part of it.
func replace(name string, content []byte) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file", name)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(name, content, 0o666)
}

// mirror is the target's folder of copies.
type mirror struct {
	folder string

	mu    sync.Mutex
	inUse bool
	sent  map[string][sha256.Size]byte // the content that the host has
	seen  map[string]stamp             // the files that need not be read again
}

type stamp struct{ size, modified int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

func newMirror(folder string) *mirror {
	m := &mirror{folder: folder, sent: map[string][sha256.Size]byte{}, seen: map[string]stamp{}}
	m.remove() // an agent that has lost its link may have left it
	return m
}

func (m *mirror) remove() { _ = os.RemoveAll(m.folder) }

func (m *mirror) add(f *file) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.inUse = true
	name := filepath.Join(m.folder, f.Name)
	if f.IsFolder {
		return os.MkdirAll(name, 0o700)
	}
	m.sent[f.Name] = sha256.Sum256(f.Content)
	return writeCopy(name, f.Content)
}

func writeCopy(name string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, content, 0o600))
}

// eachChanged calls send for each file that the host does not have as it is now.
func (m *mirror) eachChanged(send func(*file)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.inUse {
		return
	}
	const timeResolution = 20 * time.Millisecond
	copies := os.DirFS(m.folder)
	_ = fs.WalkDir(copies, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil // a file may be renamed during the walk
		}
		info, err := entry.Info()
		if err != nil || m.seen[name] == stampOf(info) {
			return nil
		}
		// A file that is this new could change again and keep its stamp.
		if time.Since(info.ModTime()) > timeResolution {
			m.seen[name] = stampOf(info)
		}
		content, err := fs.ReadFile(copies, name)
		if sum := sha256.Sum256(content); err == nil && sum != m.sent[name] {
			m.sent[name] = sum
			send(&file{Name: name, Content: content})
		}
		return nil
	})
}
