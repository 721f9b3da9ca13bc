package roster

import (
	"strings"
	"testing"
)

func spell(lists []List) string {
	words := make([]string, len(lists))
	for i, list := range lists {
		words[i] = list.Owner.ID + ":" + strings.Join(ListedIDs[string](list), ",")
	}
	return strings.Join(words, " ")
}

func TestBothLayoutsGiveTheSameLists(t *testing.T) {
	for name, content := range map[string]string{
		"a row per choice":  "student_id,teacher_id,rank\nS1,B,2\nS2,B,1\nS1,A,1\nS1,C,10\n",
		"ranks in words":    "学号,导师工号,志愿\nS1,A,第一志愿\nS1,C,第3志愿\nS1,B,二\nS2,B,1\n",
		"a row per student": "student_id,Choice 1,Choice 2,Choice 3\nS1,A,B,C\nS2,B\nS3,,,\n",
		"ordinals":          "student,third choice,1st choice,second choice\nS1,C,A,B\nS2,,B,\n",
		"questionnaire":     "序号,1、您的学号：,2、姓名,3、第一志愿,4、第二志愿,5、第三志愿\n1,S1,甲,A,B,C\n2,S2,乙,B,(空),无\n",
		"IDs beside names":  "学号,志愿1导师,志愿1工号,志愿2导师,志愿2工号,志愿3工号\nS1,甲,A,乙,B,C\nS2,乙,B,,,\n",
	} {
		t.Run(name, func(t *testing.T) {
			lists := ReadLists(text(content), nil).Among(Roster{})
			wantProblems(t, lists.Problems)
			if got := spell(lists.Choices); got != "S1:A,B,C S2:B" {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestAmbiguousListsAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		"student_id,teacher_id,rank\nS,A,1\nS,A,2\n":    `row 3, column B "teacher_id": "A" is repeated on the list of "S": it is also at row 2`,
		"student_id,teacher_id,rank\nS,A,1\nS,B,1\n":    `"S" gives rank 1 twice`,
		"student_id,teacher_id,rank\nS,A,0\n":           "ranks start at 1",
		"student_id,teacher_id,rank\nS,A,\n":            "the cell is empty",
		"student_id,teacher_id\nS,A\n":                  "choices need the columns",
		"student_id,choice1,choice2\nS,A,A\n":           `"A" is repeated`,
		"student_id,choice1\nS,A\nS,B\n":                `student "S" already has a list at row 2`,
		"student_id,choice1,choice3\nS,A,B\n":           "no choice2 column",
		"student_id,teacher_id,rank,choice1\nS,A,1,B\n": "keep one layout",
	} {
		t.Run(want, func(t *testing.T) { wantProblems(t, ReadLists(text(content), nil).Among(Roster{}).Problems, want) })
	}
}
