package office

import "github.com/duoselect/duoselect/selection"

// studentOutcome tells a student who never chose from one who chose and has no seat.
func studentOutcome(record selection.Record, asked bool) selection.Text {
	switch {
	case record.State == selection.Confirmed:
		return selection.Text{EN: "placed", ZH: "已录取"}
	case record.State == selection.Selected || record.State == selection.Selecting:
		return selection.Text{EN: "waiting", ZH: "等待结果"}
	case asked:
		return selection.Text{EN: "chose but lost", ZH: "已选未录取"}
	}
	return selection.Text{EN: "never chose", ZH: "未选择"}
}
