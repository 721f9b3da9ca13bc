package seeds

import "strings"

// surnames has the commonest first.
var surnames = strings.Fields(`王 李 张 刘 陈 杨 黄 赵 吴 周 徐 孙 马 朱 胡 郭 何 林 高 罗 郑 梁 谢 宋 唐 许 邓 韩 冯 曹
	彭 曾 肖 田 董 潘 袁 蔡 蒋 余 于 杜 叶 程 魏 苏 吕 丁 任 卢 姚 沈 钟 姜 崔 谭 陆 范 汪 廖
	石 金 韦 贾 夏 付 方 邹 熊 白 孟 秦 邱 侯 江 尹 薛 闫 雷 龙 黎 史 陶 贺 毛 段 郝 顾 龚 邵 欧阳 司徒`)

// nameStyle is characters that go together in a given name.
type nameStyle struct{ first, last []rune }

var (
	studentNames = []nameStyle{
		{[]rune("子宇浩俊博天泽嘉文明志家一思梓睿锦皓启昊"), []rune("轩杰然豪航宇翔哲涛阳辰远铭凯睿鹏毅恒楠帆")},
		{[]rune("欣雨诗佳思梦语雅若婉可心静晓嘉紫书依芷慧"), []rune("怡涵琪婷悦萱彤妍瑶颖雯晴洁璇月宁茹琳菲蕾")},
	}
	teacherNames = []nameStyle{
		{[]rune("建志国永海文晓卫振立学宏德向庆"), []rune("军强伟华平东峰明刚勇斌辉林波民")},
		{[]rune("丽晓秀春海红玉雪淑小美慧"), []rune("娟芳敏燕梅霞萍华玲静莉琴")},
	}
)

// majors has the largest first.
var majors = []string{
	"计算机科学与技术", "软件工程", "电子信息工程", "人工智能", "通信工程", "自动化",
	"数据科学与大数据技术", "电气工程及其自动化", "信息安全", "物联网工程", "网络工程", "机器人工程",
}

type department struct {
	name  string
	areas []string
}

var departments = []department{
	{"计算机科学系", strings.Fields("分布式系统 数据库 操作系统 编译技术 计算机图形学 算法设计 体系结构 高性能计算")},
	{"软件工程系", strings.Fields("软件测试 程序分析 需求工程 云原生 形式化方法 人机交互 开源生态 移动应用")},
	{"人工智能系", strings.Fields("机器学习 计算机视觉 自然语言处理 知识图谱 强化学习 推荐系统 语音识别 数据挖掘")},
	{"网络空间安全系", strings.Fields("密码学 网络安全 隐私计算 区块链 系统安全 数字取证 物联网安全")},
	{"电子与通信系", strings.Fields("无线通信 信号处理 集成电路 光纤通信 嵌入式系统 天线设计 卫星导航")},
	{"自动化系", strings.Fields("智能控制 机器人 智能电网 电力电子 无人系统 工业互联网 故障诊断")},
}
