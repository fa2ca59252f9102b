package csource

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"clconform/internal/text/headers"
	"clconform/internal/text/lines"
)

// This file collects the headers that a source may include. They are copied into new folders for the build, and a place
// is where one copy goes.

// maxProgramBytes is the limit on a source with its headers.
const maxProgramBytes = 16 << 20

// Program is a source with every header that it may include, so that it builds without the user's folders.
type Program struct {
	Source  string
	Options string // without -I
	Headers headers.Set
	Origins map[string]string // the user's file for each path in Headers that holds one
	Missing []string          // the headers that no folder has; the driver may have them, or may never include them

	code []string // of the source, the headers and the macros of the options
}

// MayDeclare reports whether the program may declare a name: it contains that word, pastes tokens together, or includes
// a file that only a driver can have.
func (p Program) MayDeclare(name string) bool {
	return len(p.Missing) > 0 || slices.ContainsFunc(p.code, func(code string) bool {
		return HasWord(code, name) || strings.Contains(code, "##")
	})
}

// Mentions reports whether a word occurs anywhere in the source, the headers or the options.
func (p Program) Mentions(word string) bool {
	for _, text := range p.Headers.Files {
		if HasWord(text, word) {
			return true
		}
	}
	return HasWord(p.Source, word) || HasWord(p.Options, word)
}

// folder is one of the user's folders, with the place of its copy.
type folder struct {
	path string
	copy place
}

// header is a file of the program, with the folder in which its own headers are looked for first.
type header struct {
	*File
	folder folder
}

// gatherer follows every #include of a program, regardless of any #if around it.
type gatherer struct {
	*Reader
	layout
	source  header   // the main source file
	search  []folder // those of -I, and then the source's
	macros  macros
	read    []header // the files that have been read so far
	bytes   int      // their total size
	missing []string // the included names that were not found
	// beside has the headers that the source finds in its own folder, by name.
	beside map[string]place
	// absolute maps each absolute name to the relative name that replaces it.
	absolute map[string]string
}

// Gather collects the headers of a source in the folder dir. The run's options come before the file's own, and are used
// only to learn the macros and folders. A relative folder of -I is looked up from the current folder, and then from
// dir.
func (r *Reader) Gather(source *File, dir string, own, run []Option) (Program, error) {
	g := &gatherer{
		Reader: r, layout: newLayout(), macros: macros{}, beside: map[string]place{}, absolute: map[string]string{},
	}
	for _, o := range slices.Concat(run, own) {
		switch o.Name {
		case "-D":
			g.macros.define(o.Value)
		case "-I":
			g.addSearchFolder(lines.Unquote(o.Value))
			g.addSearchFolder(below(dir, lines.Unquote(o.Value)))
		}
	}
	g.source = header{source, g.addSearchFolder(dir)}
	if err := g.visit(g.source); err != nil {
		return Program{}, err
	}
	if err := g.followMacros(); err != nil {
		return Program{}, err
	}
	p := g.program(own)
	for _, h := range g.read {
		p.code = append(p.code, h.Code)
	}
	for _, o := range slices.Concat(run, own) {
		p.code = append(p.code, o.Value)
	}
	return p, nil
}

// addSearchFolder adds a folder to the search path, if it exists and is not there yet.
func (g *gatherer) addSearchFolder(dir string) folder {
	resolved, err := g.Resolve(dir)
	if err != nil {
		return folder{}
	}
	if i := slices.IndexFunc(g.search, func(f folder) bool { return f.path == resolved }); i >= 0 {
		return g.search[i]
	}
	f := folder{resolved, g.newTree()}
	g.search = append(g.search, f)
	return f
}

var literalName = regexp.MustCompile(`^(?:"([^"]+)"|<([^>]+)>)`)

// visit records h as read, and follows each #include in it that names its header directly, not through a macro.
func (g *gatherer) visit(h header) error {
	g.bytes += len(h.Text)
	if g.bytes > maxProgramBytes {
		return fmt.Errorf("with its headers the program exceeds the limit of %d MiB", maxProgramBytes>>20)
	}
	g.read = append(g.read, h)
	for _, inc := range h.includes {
		literal := literalName.FindStringSubmatch(inc.operand)
		if literal == nil {
			continue
		}
		r := request{name: literal[1] + literal[2], quoted: literal[1] != "", all: inc.next}
		if err := g.follow(h, r); err != nil {
			return err
		}
	}
	return nil
}

// followMacros follows the includes whose name comes from macros, until no header brings more of those.
func (g *gatherer) followMacros() error {
	for known := 0; known < len(g.read) && slices.ContainsFunc(g.read, header.includesByMacro); {
		for ; known < len(g.read); known++ {
			for _, text := range g.read[known].defines {
				g.macros.define(text)
			}
		}
		for _, h := range g.read {
			for _, r := range g.requestsByMacro(h) {
				if err := g.follow(h, r); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (i include) byMacro() bool { return !literalName.MatchString(i.operand) }

func (h header) includesByMacro() bool { return slices.ContainsFunc(h.includes, include.byMacro) }

// requestsByMacro lists every name that the macros in a file's includes could expand to.
func (g *gatherer) requestsByMacro(h header) (requests []request) {
	for _, inc := range h.includes {
		if !inc.byMacro() {
			continue
		}
		reached := g.macros.reachableTokens(inc.operand)
		for _, name := range reached.strings() {
			requests = append(requests, request{name: name, quoted: true, all: inc.next})
		}
		for _, f := range append([]folder{h.folder}, g.search...) {
			for _, name := range g.pathsFromTokens(reached, f.path) {
				if _, err := g.Read(below(f.path, name)); err == nil { // otherwise the name only happens to match
					requests = append(requests, request{name: name, quoted: reached["#"], all: inc.next})
				}
			}
		}
	}
	return requests
}

// request is a name that a file may include.
type request struct {
	name   string
	quoted bool // the name is in double quotes, not in angle brackets
	all    bool // for #include_next: the file of that name in every folder, and not only the first
}

// follow looks for a header as a compiler would.
func (g *gatherer) follow(from header, r request) error {
	if filepath.IsAbs(r.name) {
		return g.followAbsolute(r.name)
	}
	folders := append([]folder{from.folder}, g.search...)
	if !r.quoted { // the including file's folder is searched last, and its header is copied to the source's folder
		folders = append(slices.Clone(g.search), folder{from.folder.path, g.source.folder.copy})
	}
	found := false
	for _, f := range folders {
		if !isFile(below(f.path, r.name)) {
			continue
		}
		if from.File == g.source.File && r.quoted && f == from.folder {
			g.beside[r.name] = f.copy.join(r.name)
		}
		found = true
		if err := g.add(f, r.name); err != nil || !r.all {
			return err
		}
	}
	if !found {
		g.missing = append(g.missing, r.name)
	}
	return nil
}

func (g *gatherer) followAbsolute(name string) error {
	if !isFile(name) {
		g.missing = append(g.missing, name)
		return nil
	}
	if g.absolute[name] != "" {
		return nil
	}
	origin, err := g.Resolve(name)
	if err != nil {
		return err
	}
	g.absolute[name] = g.alias(g.source.folder.copy, origin)
	dir, base := filepath.Split(name)
	return g.add(folder{dir, g.newTree()}, base)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// add copies the file of a name in a folder, and follows its includes if it is new.
func (g *gatherer) add(f folder, name string) error {
	origin, err := g.Resolve(below(f.path, name))
	if err != nil {
		return err
	}
	file, err := g.Read(origin)
	if err != nil {
		return err
	}
	if !g.put(f.copy, name, origin, file.Text) {
		return nil
	}
	dir, _ := path.Split(name)
	return g.visit(header{file, folder{below(f.path, dir), f.copy.join(dir)}})
}

// program returns the result. It changes no text, except for the names of headers that no search path could resolve
// correctly.
func (g *gatherer) program(own []Option) Program {
	var renamed []string
	for name, alias := range g.absolute {
		for _, form := range []string{`"%s"`, `"%s\"`, "<%s>"} { // the second form occurs in options
			renamed = append(renamed, fmt.Sprintf(form, name), fmt.Sprintf(form, alias))
		}
	}
	rename := strings.NewReplacer(renamed...).Replace
	p := Program{Source: rename(g.source.Text), Missing: g.missing}
	for _, name := range g.shadowed() {
		alias := g.alias(g.source.folder.copy, g.origin(g.beside[name]))
		p.Source = strings.ReplaceAll(p.Source, `"`+name+`"`, `"`+alias+`"`)
	}
	var options []string
	for _, o := range own {
		if o.Name != "-I" {
			options = append(options, rename(o.Text))
		}
	}
	p.Options = strings.Join(options, " ")
	var search []place
	for _, f := range g.search {
		search = append(search, f.copy)
	}
	p.Headers, p.Origins = g.set(search)
	if len(renamed) > 0 {
		for name, text := range p.Headers.Files {
			p.Headers.Files[name] = rename(text)
		}
	}
	return p
}

// shadowed lists the headers beside the source for which a driver would find another of the same name first. A driver
// gets the source without its folder, so it searches that folder last.
func (g *gatherer) shadowed() (names []string) {
	for name, wanted := range g.beside {
		for _, f := range g.search {
			if origin := g.origin(f.copy.join(name)); origin != "" {
				if origin != g.origin(wanted) {
					names = append(names, name)
				}
				break
			}
		}
	}
	slices.Sort(names)
	return names
}
