package selection

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The longest texts of a teacher's profile, in characters.
const (
	MaxAreasLength        = 2000
	MaxIntroductionLength = 4000
	MaxLinkLength         = 500
)

// Profile is what a teacher tells students of themselves, beside their research areas.
type Profile struct {
	Introduction string
	Link         string
}

// CheckProfile tidies what a teacher writes of themselves, or refuses it. Any part may be empty.
func CheckProfile(areas string, p Profile) (string, Profile, error) {
	areas, p.Introduction, p.Link = tidyLine(areas), tidyText(p.Introduction), strings.TrimSpace(p.Link)
	err := checkLengths(
		limitedText{Textf("The research areas"), areas, MaxAreasLength},
		limitedText{Textf("The introduction"), p.Introduction, MaxIntroductionLength},
		limitedText{Textf("The link"), p.Link, MaxLinkLength})
	if err == nil && p.Link != "" && !isWebAddress(p.Link) {
		err = Refusef("The link %q is not a web address. Give one that begins with https:// or http://, with no space or password in it.", p.Link)
	}
	return areas, p, err
}

func isWebAddress(link string) bool {
	address, err := url.Parse(link)
	return err == nil && (address.Scheme == "https" || address.Scheme == "http") && address.Hostname() != "" &&
		address.User == nil && !strings.ContainsFunc(link, unicode.IsSpace)
}

// tidyText drops the space around a text, and the control characters that pasting brings along.
func tidyText(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text))
}

func tidyLine(text string) string { return strings.Join(strings.Fields(tidyText(text)), " ") }

type limitedText struct {
	name    Text
	text    string
	longest int
}

func checkLengths(texts ...limitedText) error {
	for _, t := range texts {
		if length := utf8.RuneCountInString(t.text); length > t.longest {
			return Refusef("%s can have at most %d characters, and not %d. Shorten the text and save again.", t.name, t.longest, length)
		}
	}
	return nil
}
