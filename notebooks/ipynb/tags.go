package ipynb

import (
	"encoding/json"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// HasTag reports whether the cell's metadata lists the tag.
func (c *Cell) HasTag(tag string) bool {
	var tags []string
	return json.Unmarshal(c.Metadata["tags"], &tags) == nil && slices.Contains(tags, tag)
}

// IsSkipped reports whether a run must leave the cell as it is. A check also skips the
// cells that nbval would.
func (c *Cell) IsSkipped(checking bool) bool {
	return c.Type == Code && (c.HasTag("skip-execution") || checking && c.hasMarker("NBVAL_SKIP"))
}

// MayFail reports whether a run goes on after the cell has failed.
func (c *Cell) MayFail() bool {
	return c.HasTag("raises-exception") || c.hasMarker("NBVAL_RAISES_EXCEPTION")
}

// IsChecked reports whether the cell has outputs that a check must reproduce. As in
// nbval, a comment overrules a tag.
func (c *Cell) IsChecked() bool {
	ignored := c.hasMarker("NBVAL_IGNORE_OUTPUT") && !c.hasComment("NBVAL_CHECK_OUTPUT")
	return c.Type == Code && !c.IsSkipped(true) && !ignored
}

// hasMarker reports whether the cell has one of nbval's markers, such as NBVAL_SKIP,
// as a comment or as the tag nbval-skip.
func (c *Cell) hasMarker(marker string) bool {
	return c.HasTag(strings.ReplaceAll(strings.ToLower(marker), "_", "-")) || c.hasComment(marker)
}

// hasComment reports whether the source has a // comment that says text and no more.
func (c *Cell) hasComment(text string) bool {
	if !strings.Contains(c.Source, text) {
		return false
	}
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(c.Source)), []byte(c.Source), nil, scanner.ScanComments)
	for {
		switch _, kind, literal := s.Scan(); {
		case kind == token.EOF:
			return false
		case kind == token.COMMENT && strings.TrimSpace(strings.TrimLeft(literal, "/")) == text:
			return true
		}
	}
}
