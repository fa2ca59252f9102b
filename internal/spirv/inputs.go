package spirv

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"clconform/internal/hosttool"
	"clconform/internal/text/headers"
)

// inputs are the files that a program may include.
type inputs struct {
	headers []headers.File
	// isRemote is set if the program comes from a remote target. It may then include no other file of this machine.
	isRemote bool
}

// overlay is clang's description of a virtual file system. Without Fallthrough, only its roots exist.
type overlay struct {
	Version       int           `json:"version"`
	Fallthrough   bool          `json:"fallthrough"`
	ExternalNames bool          `json:"use-external-names"` // without it, messages name a file as the source does
	Roots         []overlayRoot `json:"roots"`
}

type overlayRoot struct {
	Type     string `json:"type"`
	Name     string `json:"name"`
	Contents string `json:"external-contents"`
}

const overlayFile = "overlay.json"

// confine gives the arguments with which clang, running in dir, sees only that folder and its own headers. It gives
// none for a program of this machine.
func (in inputs) confine(compiler, dir string) ([]string, error) {
	if !in.isRemote {
		return nil, nil
	}
	resources, err := resourceFolder(compiler)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	// clang knows its current folder by the path without links.
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	var visible overlay
	for _, folder := range []string{dir, filepath.Join(resources, "include")} {
		visible.Roots = append(visible.Roots, overlayRoot{Type: "directory-remap", Name: folder, Contents: folder})
	}
	text, err := json.Marshal(visible)
	if err != nil {
		return nil, err
	}
	return []string{"-ivfsoverlay", overlayFile}, os.WriteFile(filepath.Join(dir, overlayFile), text, 0o600)
}

// resourceFolders has the answers of resourceFolder, by compiler.
var resourceFolders sync.Map

// resourceFolder asks clang where it keeps its own files.
func resourceFolder(compiler string) (string, error) {
	if folder, ok := resourceFolders.Load(compiler); ok {
		return folder.(string), nil
	}
	output, err := hosttool.Tool{Path: compiler, Args: []string{"-print-resource-dir"}, Limit: inspectionLimit}.Run()
	if err != nil {
		return "", fmt.Errorf("%s: %s", filepath.Base(compiler), hosttool.Complaint(output, err))
	}
	folder := strings.TrimSpace(output)
	resourceFolders.Store(compiler, folder)
	return folder, nil
}
