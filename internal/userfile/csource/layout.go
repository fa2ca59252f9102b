package csource

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"clconform/internal/text/headers"
)

// place is where the copy of a header or a folder goes. The headers of a user's program are copied for the build, and
// each folder of the include search path becomes a numbered tree of copies.
type place struct {
	tree int    // the number of the tree
	path string // from the tree's folder; it may begin with ".."
}

func (p place) join(name string) place { return place{p.tree, path.Join(p.path, name)} }

// content is what a place holds.
type content struct {
	origin string // the user's file, or "" for one that only makes its folder exist
	text   string
}

// layout arranges copies of the headers so that each #include finds the same file as it does in the user's folders.
type layout struct {
	trees    int // how many trees have been started
	aliases  int // how many names of the form clconform-N.h have been made
	contents map[place]content
	// first has the one place that holds each file's text. Any other place of the file includes that one, so that
	// #pragma once works.
	first map[string]place
}

func newLayout() layout { return layout{contents: map[place]content{}, first: map[string]place{}} }

func (l *layout) newTree() place {
	l.trees++
	return place{l.trees, "."}
}

func (l *layout) origin(p place) string { return l.contents[p].origin }

// put copies a file to the place of name in dir, and reports whether that is the file's first copy.
func (l *layout) put(dir place, name, origin, text string) (isFirst bool) {
	parts := strings.Split(name, "/")
	for i := 1; i < len(parts); i++ {
		if parts[i] == ".." && parts[i-1] != ".." { // the folder that the name passes through must exist
			l.contents[dir.join(path.Join(parts[:i]...)).join(".keep")] = content{}
		}
	}
	at := dir.join(name)
	if l.origin(at) != "" {
		return false
	}
	l.contents[at] = content{origin, text}
	if _, known := l.first[origin]; known {
		return false
	}
	l.first[origin] = at
	return true
}

// alias creates a new name in dir for one of the user's files.
func (l *layout) alias(dir place, origin string) (name string) {
	l.aliases++
	name = fmt.Sprintf("clconform-%d.h", l.aliases)
	l.contents[dir.join(name)] = content{origin: origin}
	return name
}

// set returns the files, and the user's file for each that holds a header's text. The search path has only the trees
// that are not empty.
func (l *layout) set(search []place) (s headers.Set, origins map[string]string) {
	depth, used := 0, map[int]bool{}
	for p := range l.contents {
		depth, used[p.tree] = max(depth, strings.Count(p.path, "../")), true
	}
	// Each tree's folder is nested so deep that no ".." leaves the tree.
	pathOf := func(p place) string { return path.Join(strconv.Itoa(p.tree), strings.Repeat("_/", depth), p.path) }
	s.Files, origins = map[string]string{}, map[string]string{}
	for p, c := range l.contents {
		name := pathOf(p)
		switch first := l.first[c.origin]; {
		case c.origin == "":
			s.Files[name] = ""
		case first == p:
			s.Files[name], origins[name] = c.text, c.origin
		default:
			s.Files[name] = `#include "` + strings.Repeat("../", strings.Count(name, "/")) + pathOf(first) + "\"\n"
		}
	}
	for _, p := range search {
		if used[p.tree] {
			s.Search = append(s.Search, pathOf(p))
		}
		if used[p.tree] && depth > 0 { // the tree's files may all lie above its folder
			s.Files[path.Join(pathOf(p), ".keep")] = ""
		}
	}
	return s, origins
}
