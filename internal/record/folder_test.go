package record

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestNoNameLeadsAnAttachmentOutOfTheFolder(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	f := &Folder{dir: filepath.Join(dir, "out")}
	g.Expect(f.Save(0, "../../case", "dump", nil)).Error().To(MatchError(ContainSubstring("not the name of a case")))
	g.Expect(f.Save(0, "images/read/1d", "../../../../dump", nil)).To(MatchRegexp(`^files/images/read/\w+-dump$`))
	g.Expect(os.ReadDir(dir)).To(HaveLen(1))
}
