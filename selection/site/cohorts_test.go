package site

import (
	"slices"
	"strings"
	"testing"
)

func TestCohortsAreReadAsPeopleWriteThem(t *testing.T) {
	const group = "mysql://u:p@h1:3306,h2:3306/cs?tls=true&tls-ca=ca.pem"
	for text, want := range map[string][]Cohort{
		"cs=cs.db":                          {{"cs", "cs.db"}},
		"cs=cs.db,EE-2027=My Files/ee.db":   {{"cs", "cs.db"}, {"EE-2027", "My Files/ee.db"}},
		"\n cs=" + group + "\n ee=ee.db\n":  {{"cs", group}, {"ee", "ee.db"}},
		"cs=mysql://u:a,b=c@h/cs, ee=ee.db": {{"cs", "mysql://u:a,b=c@h/cs"}, {"ee", "ee.db"}},
		"a=mysql://h/a b=mysql://u@h/b":     {{"a", "mysql://h/a"}, {"b", "mysql://u@h/b"}},
	} {
		if got, err := ParseCohorts([]string{text}); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}

func TestABadCohortIsNamedWithoutItsDatabase(t *testing.T) {
	for text, want := range map[string]string{
		"mysql://u:secret@h/cs?tls=true": "entry 2 is not NAME=DB",
		"mysql://u:secret@h/cs":          "entry 2 is not NAME=DB",
		"ee=":                            "entry 2 is not NAME=DB",
		"计算机=mysql://u:secret@h/ee":      "cannot be part of an address",
		"a/b=ee.db":                      "cannot be part of an address",
		"=ee.db":                         "cannot be part of an address",
		"api=ee.db":                      "/api is the server's own",
		"CS=ee.db":                       "given twice",
		"ee=./cs.db":                     "cs and ee have the same database",
	} {
		if _, err := ParseCohorts([]string{"cs=cs.db", text}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
