package main

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	nouns  = []string{"internal/doc", "internal/fault", "internal/weburl"}
	stages = []string{"guard", "extract", "detect", "anchors"}
)

// mayImport gives, for a package and those below it, the parts of the project that it may
// import besides the nouns. The longest match applies. docs/architecture.md explains the table.
var mayImport = map[string][]string{
	"guard":   {"guard"},
	"extract": {"extract"},
	"detect":  {"detect"},
	"anchors": {"anchors"},

	"extract/content/train": append([]string{"internal/saved"}, stages...), // a command that runs the whole pipeline

	"tools/page":  append([]string{"tools/page"}, stages...),
	"tools/fetch": append([]string{"tools/page", "tools/fetch", "internal/schema"}, stages...),
	"tools/links": append([]string{"tools/page", "tools/links", "internal/schema"}, stages...),
	"tools/quote": append([]string{"tools/page", "tools/quote", "internal/schema"}, stages...),
	"tools":       append([]string{"tools", "internal/schema"}, stages...),

	"internal":          {},
	"internal/hosted":   {"internal/hosted", "internal/schema", "internal/wire", "tools", "guard"},
	"internal/stdio":    {"internal/wire"},
	"internal/cli":      {"internal/hosted", "internal/install", "internal/stdio", "tools", "guard", "detect", "anchors", "fixtures"},
	"internal/testsite": {"guard"},
	"fixtures":          {"guard"},
	"bench":             {"bench/rig", "internal/saved", "tools", "anchors", "extract"},
	"packaging":         {},
	".":                 {"internal/cli", "internal/slack"},
}

func within(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") })
}

// packages calls visit with each package's folder.
func packages(t *testing.T, visit func(dir string, p *build.Package)) {
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); dir != "." && (name[0] == '.' || name == "testdata" || name == "node_modules") {
			return fs.SkipDir
		}
		if p, _ := build.ImportDir(dir, 0); len(p.GoFiles) > 0 {
			visit(filepath.ToSlash(dir), p)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportRules(t *testing.T) {
	packages(t, func(dir string, p *build.Package) {
		room := dir
		for mayImport[room] == nil {
			room = filepath.ToSlash(filepath.Dir(room))
		}
		for _, path := range p.Imports {
			own, ours := strings.CutPrefix(path, "fetchproof/")
			switch {
			case ours && !within(own, nouns...) && !within(own, mayImport[room]...):
				t.Errorf("%s imports %s", dir, own)
			case within(path, "github.com/mark3labs/mcp-go") && dir != "tools" && !within(dir, "internal"):
				t.Errorf("%s knows of MCP", dir)
			case path == "net/http" && within(dir, "detect", "anchors"):
				t.Errorf("%s knows of HTTP", dir)
			}
		}
	})
}

func TestEachPackageStatesItsJob(t *testing.T) {
	packages(t, func(dir string, p *build.Package) {
		if p.Doc == "" {
			t.Errorf("%s has no package comment", dir)
		}
	})
}
