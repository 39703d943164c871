"""How Chinese asks for an agent. Patterns match folded text, so simplified characters only."""

from cliworker.core.routing._grammar import (
    NAME,
    Evidence,
    Frame,
    Language,
    Lead,
    Pronouns,
    any_of,
    either,
)

AND = any_of("和 跟 与 及 以及 还有 或者 或")
APPOSITION = r" ?(?:这个工具|命令行|智能体|同学|老师|老哥|的 ?(?:[a-z0-9.-]+ ?模[型式]|只读模式))"

# Words

_WORK = any_of("""
    帮 看 瞅 瞧 查 检 审 评 写 改 修 做 干 搞 弄 跑 测 试 补 加 删 读 找 想 说 讲 给 把 将 出 画 搜
    过一 过下 处理 分析 实现 重构 重写 优化 生成 总结 整理 调研 研究 翻译 解释 排查 定位 调试 设计
    完成 负责 接手 继续 接着 确认 验证 复核 复查 复现 核对 梳理 更新 升级 迁移 清理 开发 执行 解决
    提 回答 规划 起草 润色 搭 扫 对比 比较[一下这那两] 创建 修复 合并 统计 按 根据 协助 撰写 除错
    [^\\0-~的]{1,2}一下 [a-z-]+(?:_[a-z]+)?_?一?下 review check fix debug test refactor
""")
_ADVERB = any_of("""
    先 再 也 都 就 来 去 你 批量 分别 各自 各 一起 同时 重新 好好 仔细 快速 直接 顺便 赶紧 简单 并行
    在后台
""")
_JOB = rf" ?(?:{_ADVERB} ?){{0,3}}{_WORK}"
_END = r" ?(?:吧|呗|啊|呀|哈|了|来|上|好了|就行|就好|一下|下|试试)* ?(?:$|[,;:.!?。~)])"
_BELONGING = any_of("的 接口 模型 适配 配置 插件 账号 官网 文档 服务 相关 分支 目录")
_WHOLE = rf"(?! ?(?:{_BELONGING}|(?!worker|agent|[a-z]+ ?(?:[这那]|一?下))[a-z_]))"
_SOME = r"(?:一下|下|上|[一两三几]?个|一?位)?(?:新的)? ?@?"
_OPINION = any_of("意见 看法 建议 想法 观点 评价 思路")

_CAUSE = any_of("""
    让 叫 (?<![申邀])请 邀请 请出 喊 派 麻烦 拜托 劳烦 有请 安排 委托 吩咐 指派 要求 辛苦 由
    (?<!查)找 催
""")
_ASK = any_of("问问 (?<![访顾请])问 请教 咨询 询问 征询 告诉 通知 提醒 转告")
_HAND = r"(?:(?:[交丢扔甩派转发分留抛喂传贴拿]|分配|[指委]派|委托|外包)给|给到|交由|[丢扔甩]) ?"
_USE = any_of("""
    使用 调用 改用 换用 利用 借助 通过 (?<![作应引费通适信调使])用 换成 换 切到? 切换到 启动 拉起
    唤起 召唤 呼叫 透过 新建 选 拿 拉 起 开 跑 运行 试试 走 上 调
""")

_TOOL, _TASK, _CODING, _PERSON = Evidence
_FRAMES = (
    # 让 X 检查; 问问 X; 交给 X
    Frame(rf"{_CAUSE}{_SOME}", rf"(?! ?(?:跑|测)(?:通|过|起来|得)){_JOB}", _PERSON, Lead.RUN_ON),
    Frame(rf"{_CAUSE}{_SOME}", rf"{_WHOLE}(?! ?(?:能|可以|变|等于|显示|移|停|闪))", _TASK),
    Frame(rf"{_ASK}{_SOME}", _WHOLE, _PERSON),
    Frame(_HAND, rf"{_JOB}|{_END}", _PERSON),
    Frame(_HAND, _WHOLE, _TASK),
    Frame(
        "给 ?",
        " ?[来去]?(?:看|审|试|处理|过一|分析|派|安排|一?个(?:任务|活)|review|吧"
        rf"|(?:{_WORK}|解|摘要){_END})",
        _TASK,
    ),
    Frame("[跟和向同对] ?", " ?(?:说|讲|确认|商量|讨论|请教|核对|对一?下|一起)", _PERSON),
    Frame("把 ?", " ?(?:叫|喊|拉|请)(?:上|[过进起出]?来)", _TASK),
    # 用 X 检查
    Frame(rf"{_USE}{_SOME}", " ?(?:来|把[^,]*)?(?:审查|修复|重构|排查|评审|升级|review)", _CODING),
    Frame(rf"(?:{_USE}|(?:call|use) ?){_SOME}", rf"{_JOB}|{_WHOLE}", _TASK),
    Frame("(?:就|还是) ?", " ?[来上]?(?:吧|好了)", _TASK),
    Frame("^(?:改|直接) ?", f" ?[搞做来上]?{_END}", _TOOL),
    # 听听 X 的意见; 希望 X 来写
    Frame(
        "(?:听听?|看看?|征[求询]|参考|问问?|要|知道)(?:一下|下)? ?",
        rf" ?(?:(?:对[^,]{{1,20}})?的{_OPINION}|会?怎么[看说想写做])",
        _TASK,
    ),
    Frame("我?(?:希望|想要?|需?要|(?:还是|就)得) ?", rf" ?能?{_JOB}", _TASK),
    # X 帮我看看; X，继续; X 负责前端
    Frame("^", " ?,? ?(?:你|请|麻烦)?[先再也]?(?:帮我|帮忙|继续|接着)", _PERSON),
    Frame("^", rf" ?[,:] ?(?:请|麻烦)?{_JOB}", _TASK),
    Frame(
        "(?:^|这[个次块事]儿?|部分|然后|最后|先|再) ?",
        rf" ?(?:负责|你?[来去] ?(?:{_WORK}|{_END})|先?上{_END}|交给你"
        rf"|{_WORK}[^,]{{0,4}}?(?:下|吧)|看看"
        "|(?:能不能|可不可以|能|可以)(?:帮[我忙]|.{1,2}一下)|(?:请|麻烦)[^问求]|也.一[遍下]"
        "|[写做](?:代码|测试|评审|前端|后端|文档)(?:$|[,;。]))",
        _TASK,
    ),
    Frame("^", rf" ?(?:各自?|分别|一人|你){_JOB}| ?(?:那边)?[都也]问", _TASK),
    Frame(
        "^",
        rf" ?(?:把|(?![说讲想]){_WORK}{{1,2}}这)(?![^,]*[了过得很])|[,:][^,]*(?:什么|怎么)[^,]*\?",
        _TOOL,
    ),
    # 让 Y 实现，X 审查; 前端给 Y，后端给 X
    Frame("(?:^|然后|再) ?", _JOB, _TASK, Lead.REQUEST),
    Frame("[给归] ?", _END, _TASK),
    Frame("(?:端|文档|测试) ?", " ?[写做改审]$", _TOOL),
)

# X 靠谱，交给它
_PRONOUNS = Pronouns(
    word="(?<!其)[它他]",
    antecedent=f"{NAME}(?! ?{_BELONGING})",
    rival=f"{NAME}[^,。]*(?:[写给成加做]了|[写给成加做]的|还在|正在)",
    frames=(
        Frame(_ASK, "(?!的)", _PERSON),
        Frame(_CAUSE, rf"(?:{_ADVERB}|自己)*(?:解释|改|修|看|审|检查|重[写做])", _PERSON),
        Frame(f"{_CAUSE}|{_HAND}", f"{_JOB}|{_END}", _TASK),
        Frame(_USE, f"{_JOB}|{_END}", _TOOL),
    ),
)

# Context

# 能不能, 不如 and 搞不定 contain a negative, but refuse nothing.
_NEGATIVE = either(
    "(?<![能可要])不(?!能不|[如妨然过行对了定动出懂通同够稳]|会就|兼容|一致|是可以)",
    "(?:(?<![分特区识级类性个告])|(?<=[这那]个))别(?!忘|的)",
    "没(?!问题|事|过|通过|搞定|思路|头绪)",
    any_of("勿 甭 无需 无须 禁止 避免 停止 拒绝 懒得 少用"),
)
_QUESTION = any_of("""
    怎么 怎样 如何 为什么 为啥 为何 (?:什么|啥)时候 是否(?!可以|能) 是不是(?!可以) 该不该 哪 谁 你会
    有必要
""")
_PAST = any_of("""
    昨天 昨晚 前天 前[两几]天 本来 原本 上次 上周 上回 (?<![交并线布])[之以]前 刚才 刚刚 我刚 已经
    曾经 当时 早上 幸好 幸亏 还好 后悔
""")
_HABIT = any_of("""
    平时 通常 一般 经常 总是 一直 习惯 喜欢 每次 每天 都是 常常 正在 [我们]在 [我们]都
""")
_OTHERS = any_of("""
    同事 领导 朋友 推荐 规范 规定 系统 服务端 机器人 ^[小老].$ 自动 老板 (?<!其)[他她] 有人 别人
    用户 大家 很多人 公司 团队 听说 据说 写着 提示 我自己 我去 我会 我来 我打算 我准备
""")
_UNREAL = "假如|假设|假使|(?:如果|要是|万一)(?!.*(?:就|的话|则))"
_ABOUT = any_of("""
    (?:失败|超时|出错|限流|不可用)时 介绍 教程 关于 文章 支持 安装 卸载 配置 教我 学习 学会 差点
    早知道
""")
# People who make themselves the subject tell of their own doing, unless they wish or advise.
_WISHING = any_of("[也还就]?[想要] 需要 希望 (?<=们)(?:可以|应该) 觉得 认为 建议 看 不 懒 的")
_SELF = rf"(?<![帮给替为请])我(?!们?{_WISHING}|们[来就先再]?$)"
# The verb belongs to another word: 在 | 用 X, 有办法 | 让 X.
_GOVERNED = any_of("""
    (?<!现)在 (?<![待等一])会[交问]? 少 爱 敢 法 式 许 为了 统一 自己 适合 考虑 习惯 开始 学着?
""")
_GOVERNED += "$"
_OBJECTION = either(_NEGATIVE, _QUESTION, _PAST, _HABIT, _OTHERS, _SELF, _GOVERNED, _UNREAL, _ABOUT)
_PLAIN = rf"(?:(?!{_OBJECTION}).)*"
# What stands before one of these is an earlier step, and has no say over the verb.
_RESTART = any_of("""
    (?<!差点)(?<!早知道|动不动)就 然后 所以 还是 直接 现在 这次 赶紧 干脆 不如 最好 记得 帮我 了_
    [a-z]_ (?<![让叫是])你$ (?<![为忘])了$ 的时候$
""")
# The thing to work on may be described in any words: 昨天写的代码 | 让 X 看看.
_THING = any_of("的[^_,时]{0,6} [这那][个段份][^_,时不没别]{1,6} [这那]块")
_TOPIC = rf"(?:(?!不要|不用|不能|不想|别|禁止).)*{_THING}"
_FRAMING = either(_QUESTION, _HABIT, "(?<!我)说(?!明)|建议我")
_OPENING = either(
    rf"(?!.*{_FRAMING})(?:(?:.*{_RESTART})?{_PLAIN}(?:把.*)?|{_TOPIC})",
    "(?:为什么|为啥|何)不|我说[了过]",
)
_REMARK = any_of("""
    会怎(?!么[看说想写做]) 怎么办 好用(?!的) 靠谱 划算 收费 多少钱 的区别 哪个 差不多 效果 体验 不错
    会不会 好不好 需不需要 (?:比较|更|很|挺|太|真)[快好慢爽贵累] [有做干要意](?:什么|啥|嘛) 要多久
    简直 是个?[坏馊]主意
""")
_INQUIRY = either(
    # A yes-or-no question asks for something only with a polite word in it.
    "(?![^,]*(?:能|可以|帮|请(?!问)|麻烦|方便|一下|看看|好吗|行吗|(?<!请)问))[^,]*吗",
    # A remark after the name is about it, unless it is what the name should be asked.
    rf"(?!.*(?:还是|觉得)让)(?:(?!问|请教|咨询).)*{NAME}"
    rf"(?:(?![看问析释评说想讲]|(?<!审)查|对比|一下)[^,]){{0,16}}{_REMARK}",
    f".*{NAME} ?[和跟与][用问让找][^,]*(?:区别|不一样|不同)",
)
_SPEECH = any_of("说 写着 写道 提到 翻译[^,]{0,6} 例如 比如 文案 标题 这句话? 提示 日志 报错 信息")
_PROGRAM = any_of("程序 应用 服务端? 后端 线上 项目 代码 函数 脚本 机器人")
# What follows this says what the new thing should do: 写个脚本 | 调用 X.
_BUILDING = "[写做加]一?个[^,]{0,6}(?:脚本|程序|程式|函数|插件|按钮|功能|工具|命令|接口)"

CHINESE = Language(
    frames=_FRAMES,
    pronouns=_PRONOUNS,
    openings=(_OPENING,),
    run_on=".*[^让叫是给问]你",
    order=_OPENING,
    not_asking=either(
        "(?:(?<!要)不要|不用|(?<![分特])别|不想|怎么|如何)[再去]? ?(?:[a-z]+ )?$",
        "(?<![不可])能用 ?$|要不要用 ?$|用 ?[a-z]+ ?还是用 ?$|而不是.{0,3}$",
        f"{_BUILDING}.*(?:调用|呼叫|发给|跑|运行) ?$",
        r"把 ?(?:[a-z]\S*|.*模型|.*名字?) ?(?:换成|切到|切换到) ?$",
        r"\b(?:don't|not|never) .{1,2} ?$",
    ),
    not_after=either(
        # A relative clause or a comment: 用 X 写的代码, 用 X 很慢.
        rf" ?(?:[^,把将]{{0,3}}[写改做成]|{_WORK}(?:出来)?)(?:的(?!话)|得(?![^,]*点))",
        " ?(?:还是|比(?!较[一下这那两]|对)|[很太挺真]|还?不如)",
        " ?[有是](?:什么|啥)(?:区别|不同)?[?吗]?$",
        " ?(?:要(?:花|收|多少|钱)|(?:继续|又|就)?(?:失败|报错|出错|卡住))",
        # Done already: 让 X 改了一下, 用 X 改过.
        "(?: ?[a-z]+ )?(?:(?![,把将看查问析删])[^,]){0,4}"
        "(?:(?<![好完])了[^,。.!]|(?<![通跳来去没])过(?![一下目滤来去]))",
        f" ?{_PAST}[^,]{{1,4}}的|[^,]{{1,3}}了一?下$",
        "[^,]{1,4}[之以]后[^,再就把]{2,8}了(?:$|[,。])",
        "[^,写]{0,8}的(?:指南|教程|文章|经验|心得|方法|技巧)",
        " ?时(?!间)|[^,]{0,8}(?:的时候|时总|时会|时报)",
    ),
    inquiry=_INQUIRY,
    reported=either(
        rf"{_SPEECH}(?:是|如下|写|.?改[成为])? ?:",
        "(?:说|写着), ?$",
        f"^{_BUILDING}, ?$",
        rf"^(?:{_PAST}|{_HABIT}), ?$",
        "^(?:假设|假如)[^,]*让",
    ),
    in_code=rf"{_PROGRAM}[里中]?(?:去|来)?(?:调|接)|{_PROGRAM}[里中][用使]|接入|集成|默认模型|向量化",
    withdrawal="(?:算了|还是|先)*(?:别|不要|不)(?:用|让|找|问) ?",
)
