package remote

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheTargetWritesOnlyWhatTheHostHasShared(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(os.Mkdir(filepath.Join(dir, "record"), 0o700)).To(Succeed())
	var s shares
	folder, cache := s.add(filepath.Join(dir, "record")), s.add(filepath.Join(dir, "cache.json"))
	for _, name := range []string{
		folder + "/../stray", folder + "/a/../../stray", folder + "/" + dir + "/stray", folder + setAside,
		folder + "-stray", cache + "/stray", "0/stray", "../stray", dir + "/stray",
		folder + "/headers/a.h", cache, cache + setAside,
	} {
		g.Expect(s.store(&file{Name: name})).To(Succeed(), name)
	}
	g.Expect(readFiles(os.DirFS(dir))).To(ConsistOf(
		HaveField("Name", "record/headers/a.h"),
		HaveField("Name", "cache.json"),
		HaveField("Name", "cache.json.damaged"),
	))
}
