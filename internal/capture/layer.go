package capture

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"clconform/internal/hosttool"
	"clconform/internal/text/digest"
)

// layerSources end in .txt, because Go would take a .c file in a package for cgo's.
//
//go:embed *.c.txt *.h.txt
var layerSources embed.FS

// buildLayer returns the layer's library, which it compiles unless the user's cache has it.
func buildLayer() (string, error) {
	entries, err := layerSources.ReadDir(".")
	if err != nil {
		return "", err
	}
	texts := []string{runtime.GOARCH}
	for _, entry := range entries {
		text, _ := layerSources.ReadFile(entry.Name()) // it has just been listed
		texts = append(texts, string(text))
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	library := filepath.Join(cache, "clconform", "capture", digest.Of(texts...).String()+".so")
	if _, err := os.Stat(library); err == nil {
		return library, nil
	}
	if err := os.MkdirAll(filepath.Dir(library), 0o700); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(filepath.Dir(library), "")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	for i, entry := range entries {
		name := filepath.Join(dir, strings.TrimSuffix(entry.Name(), ".txt"))
		if err := os.WriteFile(name, []byte(texts[i+1]), 0o600); err != nil {
			return "", err
		}
	}
	if err := compile(dir); err != nil {
		return "", err
	}
	return library, os.Rename(filepath.Join(dir, "layer.so"), library)
}

func compile(dir string) error {
	args := []string{"-O2", "-shared", "-fPIC", "-pthread", "-o", "layer.so", "layer.c"}
	cc := hosttool.Tool{Path: "cc", Args: args, Dir: dir, Limit: time.Minute}
	output, err := cc.Run()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("there is no C compiler named cc on PATH")
	case err != nil:
		return fmt.Errorf("cc fails (%s): it needs the OpenCL headers, such as Debian's opencl-c-headers",
			hosttool.Complaint(output, err))
	}
	return nil
}
