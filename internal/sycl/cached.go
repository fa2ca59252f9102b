package sycl

import (
	"os"
	"path/filepath"
)

// IsCached tells whether [Compiler.Build] would find a program in the cache.
func (c *Compiler) IsCached(program string) bool {
	dir, err := c.cacheFolder(program)
	if err == nil {
		_, err = os.Stat(filepath.Join(dir, "ready"))
	}
	return err == nil
}
