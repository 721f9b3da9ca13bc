package roster

import "testing"

// understood reads choices among a few people, two of whom are namesakes.
func understood(choices string, best Best) Preferences {
	people := Read(Files{
		Teachers: text("id,name,capacity,department\nT01,林晚舟,1,\nT02,沈知远,1,\nT03,Mara Quill,1,\nT04,王伟,1,数学系\nT05,王 伟,1,物理系\n"),
		Students: text("id,name,email\nS01,顾青禾,gu@example.edu\nS02,陆小满,\nS03,Ada Fenn,\n"),
	})
	lists := ReadLists(text(choices), nil)
	lists.Best = best
	return lists.Among(people)
}

const (
	wjxColumns     = "序号,提交答卷时间,所用时间,来源,来源详情,来自IP,1、您的学号：,2、您的姓名："
	wjxCells       = "1,2027/3/1 9:00:01,31秒,微信,N/A,192.0.2.1(北京),S01,顾青禾"
	tencentColumns = "编号,开始答题时间,结束答题时间,答题时长,1.你的学号是？"
	formsColumns   = "ID,Start time,Completion time,Email,Name,Last modified time"
)

func TestSurveysGiveTheSameList(t *testing.T) {
	for name, content := range map[string]string{
		"Microsoft ranking":    formsColumns + ",What is your student number?,Put the advisors in order\n1,3/1/27 9:00:01,3/1/27 9:01:01,anonymous,,,S01,T02;T01;T03;\n",
		"Microsoft by address": formsColumns + ",Advisors\n1,3/1/27 9:00:01,3/1/27 9:01:01,Gu@example.edu,Qinghe Gu,,沈知远;林晚舟;Mara Quill;\n",
		"Microsoft Likert":     formsColumns + ",Student ID,林晚舟,沈知远,Mara Quill\n1,,,anonymous,,,S01,Second choice,First choice,Third choice\n",
		"问卷星 arrows":           wjxColumns + ",3、请对导师排序\n" + wjxCells + ",B、沈知远→A、林晚舟→C、Mara Quill\n",
		"问卷星 by number":        wjxColumns + ",3、请对导师排序(林晚舟),3、(沈知远),3、(Mara Quill),3、(王伟（数学系）)\n" + wjxCells + ",2,1,3,-2\n",
		"问卷星 matrix":           wjxColumns + ",3、请选择导师—第一志愿,3、第二志愿,3、第三志愿,3、第四志愿\n" + wjxCells + ",沈知远（教授）,林晚舟老师,\"Quill, Mara\",(跳过)\n",
		"腾讯问卷 options":         tencentColumns + ",2.请选择第一志愿导师,3.第二志愿（必填）,4.第三志愿（可不填）\n7,,,30,ｓ０１,B.沈知远,A.林晚舟,C.Mara Quill\n",
		"腾讯问卷 ranking":         tencentColumns + ",2.导师排序:林晚舟,2.导师排序:沈知远,2.导师排序:Mara Quill\n7,,,30,S01,2,1,3\n",
		"Google grid":          "Timestamp,Student ID,Advisors [林晚舟 (T01)],Advisors [T02],Advisors [Dr. Mara Quill],Advisors [T04]\n,S01,2nd choice,1st choice,3rd,\n",
		"Google grid turned":   "Timestamp,Student ID,Advisors [First choice],Advisors [Second choice],Advisors [Third choice]\n,S01,T02 沈知远,林晚舟-T01,Mara Quill (t03)\n",
		"Google scores":        "Student ID,Rate each advisor [T01],Rate each advisor [T02],Rate each advisor [T03],Rate each advisor [T04]\nS01,30,60,10,0\n",
		"Moodle": "ID,Username,First name,Last name,Email address,林晚舟,林晚舟 - Text,林晚舟 - Allocation,沈知远,沈知远 - Text,沈知远 - Allocation,T03,T03 - Text,T03 - Allocation,T04,T04 - Text,T04 - Allocation\n" +
			"52,s01,青禾,顾,,2,2. Choice,No,3,1. Choice,Yes,1,3. Choice,No,,Unrated,No\n",
		"Chinese separators": "学号,志愿\nS01,沈知远、T01，T03\n",
		"spaces":             "学号,意向导师\nS01,T02 T01 T03\n",
		"lines":              "姓名,志愿导师\n顾 青禾,\"1. 沈知远\n2. 林晚舟\n3. Quill, Mara (T03)\"\n",
		"typed arrows":       "student_id,preferences\nS01,T02 -> T01 > T03\n",
		"names in rows":      "学号,姓名,导师姓名,志愿\nS01,顾青禾,沈知远,首选\nS01,顾青禾,林晚舟,第二志愿\nS01,顾青禾,mara quill,3rd choice\n",
		"a name after each":  "工号,姓名,学号,姓名,排名\nT02,沈知远,S01,顾青禾,1\nT01,林晚舟,S01,顾青禾,2\nT03,Mara Quill,S01,顾青禾,3\n",
	} {
		t.Run(name, func(t *testing.T) {
			lists := understood(content, "")
			wantProblems(t, lists.Problems)
			if got := spell(lists.Choices); got != "S01:T02,T01,T03" {
				t.Errorf("got %s, with the notes %v", got, lists.Notes)
			}
		})
	}
}

func TestUnclearSurveysAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		"学号,姓名,第一志愿\nS01,陆小满,T01\n":                                                                `row 2, column B "姓名": the ID is that of "顾青禾 (S01)", but the name is that of "陆小满 (S02)"`,
		"学号,姓名,第一志愿\nS01,何远,T01\n":                                                                 `the name beside it is "何远"`,
		"student_id,first name,last name,choice1\nS03,Tom,Ire,T01\n":                               `the name beside it is "Tom Ire"`,
		"学号,第一志愿工号,第一志愿姓名\nS01,T01,沈知远\n":                                                          `"林晚舟 (T01)", but the name is that of "沈知远 (T02)"`,
		"学号,工号,导师姓名,志愿顺序\nS01,T01,沈知远,1\n":                                                         `but the name is that of "沈知远 (T02)"`,
		"学号,第一志愿\nS01,沈知远 (T01)\n":                                                                 `but the name is that of "沈知远 (T02)"`,
		"学号,第一志愿\nS01,C.王伟\n":                                                                      `any of the IDs "T04", "T05"`,
		"学号,第一志愿\nS01,林晚舟 (T99)\n":                                                                 "there is no teacher",
		"学号,第一志愿\nS01,林晚舟（教授）、沈知远\n":                                                               "there is no teacher",
		"学号,第一志愿\nS01,Mara Quill Jones\n":                                                          "there is no teacher",
		"学号,志愿\nS01,T01→何远→T02\n":                                                                  `there is no teacher "何远"`,
		"学号,志愿,备选\nS01,T01;T02,T02;T03\n":                                                          "could both be the list",
		"学号,T01,T02\nS01,2,1\n":                                                                    "say which with --best lowest or --best highest",
		"学号,排序[T01],排序[T02]\nS01,1,1\n":                                                            "gives rank 1 twice",
		"学号,排序[T01],排序[T02]\nS01,1,也许\n":                                                           `"也许" is not a rank`,
		"学号,排序[T09],备注,排序[T01]\nS01,1,,2\n":                                                        `"排序[T09]": this column holds ranks`,
		"学号,林晚舟,沈志远\nS01,第一志愿,第二志愿\n":                                                              `"沈志远": this column holds ranks`,
		"学号,排序[王伟],排序[T01]\nS01,1,2\n":                                                             `any of the IDs "T04", "T05"`,
		"Timestamp,学号,第一志愿\n3/2/2027 9:00,S01,T01\n2/3/2027 9:00,S01,T02\n1/1/2027 9:00,S02,T02\n": "the times do not show which answer is later",
	} {
		t.Run(want, func(t *testing.T) { wantProblems(t, understood(content, "").Problems, want) })
	}
}

func TestBestSettlesBareNumbers(t *testing.T) {
	for best, want := range map[Best]string{Lowest: "S01:T02,T01", Highest: "S01:T01,T02"} {
		if lists := understood("学号,T01,T02\nS01,2,1\n", best); spell(lists.Choices) != want || lists.Problems != nil {
			t.Errorf("%s: got %s, %v", best, spell(lists.Choices), lists.Problems)
		}
	}
}

func TestTheLaterAnswerCounts(t *testing.T) {
	for name, content := range map[string]string{
		"oldest first":     "提交答卷时间,学号,第一志愿\n2027/3/1 9:00:01,S01,何远\n2027/3/1 10:00:00,s01,T02\n",
		"newest first":     "结束答题时间,学号,第一志愿\n2027/3/10 9:00,S01,T02\n2027/3/9 18:00,S01,T01\n",
		"afternoon":        "Timestamp,学号,第一志愿\n2027/03/01 1:00:00 下午 GMT+8,S01,T02\n2027/03/01 11:00:00 上午 GMT+8,S01,T01\n",
		"day first":        "Timestamp,学号,第一志愿\n01/03/2027 09:00,S01,T02\n27/02/2027 09:00,S01,T01\n",
		"dates in a cell":  "Completion time,学号,第一志愿\n1-Mar-27 09:00:00,S01,T02\n28-Feb-27,S01,T01\n",
		"bare numbers":     "提交时间,学号,第一志愿\n46447.5,S01,T02\n46447.25,S01,T01\n",
		"rows of a survey": "1、学号,2、第一志愿\nS01,T01\nS01,T02\n",
	} {
		t.Run(name, func(t *testing.T) {
			lists := understood(content, "")
			wantProblems(t, lists.Problems)
			if wantProblems(t, lists.Notes, "the later answer counts"); spell(lists.Choices) != "S01:T02" {
				t.Errorf("got %s", spell(lists.Choices))
			}
		})
	}
}

func TestClosedGapsAreNoted(t *testing.T) {
	for _, content := range []string{
		"学号,工号,志愿顺序\nS01,T01,1\nS01,T02,3\nS02,T01,1\nS02,T02,2\n",
		"学号,志愿1,志愿2,志愿3\nS01,T01,,T02\nS02,T01,T02,\n",
		"学号,排序[T01],排序[T02]\nS01,1,3\nS02,1,2\n",
	} {
		wantProblems(t, understood(content, "").Notes, `the list of "S01" has the ranks 1, 3; its gaps were closed`)
	}
}
