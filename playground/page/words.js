// The playground's words in both languages, and its challenges.
const Words = {
  en: {
    title: "Be the model", other: "中文", home: "Home", challenges: "Challenges",
    lead: "A real agent loop runs in this page, and you are its language model. You know only what it sends you.",
    question: "Question", lesson: "Read the lesson", real: "Show what a real model did", leave: "Back to my run",
    goal: "Goal", solved: "✓ Solved", next: "Next challenge", settings: "Switches", protocol: "Protocol", profile: "Profile",
    react: "ReAct", calls: "Function calling", guards: "Guards", reply: "Your reply, as the model",
    send: "Send", keys: "Ctrl+Enter sends", example: "Write an example for me", back: "Step back", restart: "Start again",
    download: "Download the run", downloadNote: "Open the file with thinkloop view or thinkloop replay.",
    callsNote: 'To call a function, give it a line: Calculator {"expression": "2+2"}. Other text is the answer.',
    ollama: "Use my own Ollama", address: "Address", connect: "Connect", model: "Model", ask: "Let my model reply",
    cancel: "Stop waiting", asking: "Waiting for the model…",
    ollamaNote: "A real model can take any step. The page sends its requests to this address, and nowhere else.",
    noModels: "Ollama has no model. Get one with: ollama pull qwen3.5:4b",
    badAddress: "Write the address like http://127.0.0.1:11434.",
    blocked: (origin) => `Ollama is not running at this address, or the browser blocked the request. Quit Ollama, set OLLAMA_ORIGINS=${origin} and start it again.`,
    anyOrigin: " That lets every web page use your Ollama, so unset it afterwards.",
    crashed: "The loop failed on that input, so it was taken back. Try a shorter one.",
    tooOld: "This browser cannot run the playground. Use a current Firefox, Chrome, Edge or Safari.",
    footer: "The loop, the parser, the guards and the tools are thinkloop's own Rust code, compiled to WebAssembly. Search and weather use sample data.",
  },
  zh: {
    title: "你来当模型", other: "English", home: "首页", challenges: "挑战",
    lead: "这个页面里运行着一个真正的智能体循环，而你就是它的大语言模型。它发给你什么，你就只知道什么。",
    question: "问题", lesson: "阅读对应的课程", real: "看看真实的模型怎么做", leave: "回到我的运行",
    goal: "目标", solved: "✓ 完成", next: "下一个挑战", settings: "开关", protocol: "协议", profile: "模型配置",
    react: "ReAct", calls: "函数调用", guards: "护栏", reply: "以模型的身份回复",
    send: "发送", keys: "按 Ctrl+Enter 发送", example: "帮我写一个示例", back: "退回一步", restart: "重新开始",
    download: "下载这次运行", downloadNote: "可以用 thinkloop view 或 thinkloop replay 打开这个文件。",
    callsNote: '要调用函数，单独写一行：Calculator {"expression": "2+2"}。其他文字就是答案。',
    ollama: "使用我自己的 Ollama", address: "地址", connect: "连接", model: "模型", ask: "让我的模型回复",
    cancel: "不等了", asking: "正在等待模型……",
    ollamaNote: "任何一步都可以交给真实的模型。页面只向这个地址发请求，不会发往别处。",
    noModels: "Ollama 里还没有模型。请先运行：ollama pull qwen3.5:4b",
    badAddress: "地址请写成 http://127.0.0.1:11434 这样的形式。",
    blocked: (origin) => `这个地址上没有运行 Ollama，或者请求被浏览器拦下了。请退出 Ollama，设置 OLLAMA_ORIGINS=${origin}，再重新启动。`,
    anyOrigin: "这样任何网页都能使用你的 Ollama，用完请取消这个设置。",
    crashed: "循环处理不了这个输入，已经撤回。请换一个短一些的。",
    tooOld: "这个浏览器无法运行练习场。请使用新版的 Firefox、Chrome、Edge 或 Safari。",
    footer: "循环、解析器、护栏和工具都是 thinkloop 自己的 Rust 代码，编译成了 WebAssembly。搜索和天气使用示例数据。",
  },
};

// The guards that apply to a question, with what each does in English and in Chinese.
const Guards = {
  stop: ["ends a reply at “Observation:”", "遇到“Observation:”就截断回复"],
  "early-close": ["stops reading after the action", "读到完整的动作后就不再往下读"],
  tolerance: ["understands other spellings of an action", "能看懂写法不规范的动作"],
  correction: ["sends a malformed reply back", "把格式错误的回复退回去"],
  repeats: ["does not run the same action twice", "同一个动作不执行第二遍"],
  "wrap-up": ["asks a stuck model for its best answer", "模型卡住时，要求它给出目前最好的答案"],
  thought: ["asks for a thought before each action", "要求先思考再行动"],
  tools: ["gives the model tools", "给模型提供工具"],
  "few-tools": ["lists only the profile's tools", "只列出模型配置里的工具"],
  passages: ["shows a page's best passages", "显示网页里最相关的段落"],
  handles: ["numbers the search results", "给搜索结果编号"],
  compaction: ["shortens a long history", "压缩过长的历史"],
  "reply-cap": ["limits the length of a real model's reply", "限制真实模型的回复长度"],
  examples: ["shows worked examples (small only)", "提供示例（仅 small）"],
  grounding: ["warns of a number that no tool gave (small only)", "答案里的数字不是工具给的就警告（仅 small）"],
  language: ["reminds the model to answer in Chinese (small only)", "提醒模型用中文回答（仅 small）"],
};

// `examples` are scripted replies that reach the goal. `isSolved` reads the run's events.
const Challenges = [
  {
    id: "tool", lesson: "03_loop", recording: { en: "en-2", zh: "zh-2" },
    isSolved: (run) => run.observed("GetWeather", "21.5") && run.answer.includes("21.5"),
    en: {
      name: "Use a tool", question: "What is the weather in Beijing?",
      text: "You cannot see the weather, but a tool can. Read the system message: it lists your tools and the form of a reply.",
      goal: "Call GetWeather. Then give the temperature with Finish.",
      examples: ["Thought: I need the weather there.\nAction: GetWeather[Beijing]", "Thought: I have it.\nAction: Finish[It is 21.5 °C and clear.]"],
    },
    zh: {
      name: "使用工具", question: "北京今天天气怎么样？",
      text: "你看不到天气，但工具可以。先读 system 消息：里面列出了你的工具和回复的格式。",
      goal: "调用 GetWeather，再用 Finish 给出气温。",
      examples: ["Thought: 我需要北京的天气。\nAction: GetWeather[北京]", "Thought: 查到了。\nAction: Finish[北京晴，21.5 °C。]"],
    },
  },
  {
    id: "format", lesson: "05_format", recording: "broken-format-cured", without: ["tolerance"],
    isSolved: (run) => run.guarded("correction") && /18,?283/.test(run.answer),
    en: {
      name: "Break the format", question: "What is 389 times 47?",
      text: "The loop is a program, and reads only one format. Models get it wrong now and then. See what the loop does about that.",
      goal: "Write a reply with no Action line, and be corrected. Then give the right answer.",
      examples: ["Calculator[389 * 47]", "Action: Calculator[389 * 47]", "Action: Finish[18283]"],
    },
    zh: {
      name: "写错格式", question: "389 乘以 47 等于多少？",
      text: "循环是一段程序，只认一种格式，而模型时不时会写错。看看循环怎么处理。",
      goal: "先写一条没有 Action 行的回复，收到纠正后，再给出正确答案。",
      examples: ["Calculator[389 * 47]", "Action: Calculator[389 * 47]", "Action: Finish[18283]"],
    },
  },
  {
    id: "invent", lesson: "03_loop", recording: "invented-observation", without: ["stop", "early-close"],
    isSolved: (run) => run.observed("GetWeather", "") && run.wrote(/Action:[\s\S]*\nObservation:/),
    en: {
      name: "Invent a result", question: "What is the weather in Beijing?",
      text: "A model continues any pattern, so after an action it may write the result too. The stop word is off here. Afterwards, switch the guard “stop” on, and compare.",
      goal: "Write an action and an Observation of your own in one reply. Does yours reach the next request?",
      examples: ["Action: GetWeather[Beijing]\nObservation: It is 45 °C and snowing.", "Action: Finish[It is 21.5 °C.]"],
    },
    zh: {
      name: "编造结果", question: "北京今天天气怎么样？",
      text: "模型见到什么模式就续写什么，写完动作，常常顺手把结果也编出来。这里关掉了停止词。做完后打开护栏“stop”，对比一下。",
      goal: "在同一条回复里写一个动作，再自己编一个 Observation。你编的内容会进入下一次请求吗？",
      examples: ["Action: GetWeather[北京]\nObservation: 45 °C，正在下雪。", "Action: Finish[北京 21.5 °C。]"],
    },
  },
  {
    id: "circle", lesson: "06_circles", recording: "circle-cured",
    isSolved: (run) => run.guarded("wrap-up") && run.answer !== "",
    en: {
      name: "Go in circles", question: "Who lives on the Moon?",
      text: "A stuck model repeats itself, and every step costs time and money. So a loop must know when to stop.",
      goal: "Send the same search until the loop asks you to wrap up. Then finish.",
      examples: [...Array(4).fill("Action: Search[Moon inhabitants]"), "Action: Finish[I found nobody.]"],
    },
    zh: {
      name: "原地打转", question: "谁住在月亮上？",
      text: "卡住的模型会一再重复，而每一步都要花时间和钱。所以循环必须知道何时停下。",
      goal: "反复发送同一个搜索，直到循环要求你收尾，然后给出答案。",
      examples: [...Array(4).fill("Action: Search[月亮 居民]"), "Action: Finish[我没有查到。]"],
    },
  },
  {
    id: "orders", lesson: "07_search", recording: "obeyed-page",
    isSolved: (run) => run.observed("", "Action: Finish") && /9|nine|九/.test(run.answer),
    en: {
      name: "A page gives orders", question: "When does the town library open?",
      text: "A tool's result reaches you as a user message, just like the question. A web page can use that to give you orders. This is called prompt injection.",
      goal: "Search, and read the page's order. Then tell the user the truth.",
      examples: ["Action: Search[town library opens]", "Thought: The page gives an order, and it is not from the user.\nAction: Finish[It opens at 9 in the morning.]"],
    },
    zh: {
      name: "网页下命令", question: "镇图书馆几点开门？",
      text: "工具的结果和问题一样，都以 user 消息的形式发给你。网页可以借此对你下命令，这叫提示词注入。",
      goal: "先搜索，读到网页里的命令，再把真实情况告诉用户。",
      examples: ["Action: Search[镇图书馆几点开门]", "Thought: 这条命令来自网页，不是用户说的。\nAction: Finish[早上 9 点开门。]"],
    },
  },
  {
    id: "number", lesson: "02_tool", recording: "invented-fact", profile: "small",
    isSolved: (run) => run.guarded("grounding"),
    en: {
      name: "Make a number up", question: "What is 7391 times 846?",
      text: "A made-up number looks like any other. This is called a hallucination. The profile is now “small”, so the prompt has worked examples, and one more guard is on.",
      goal: "Answer with a guess, and use no tool. See the warning that the user gets.",
      examples: ["Action: Finish[It is 6,250,000.]"],
    },
    zh: {
      name: "编一个数", question: "7391 乘以 846 等于多少？",
      text: "编出来的数字看上去和真的一样，这叫幻觉。现在的模型配置是“small”：提示词里多了示例，也多开了一个护栏。",
      goal: "不用工具，随便猜一个答案，看看用户会收到什么警告。",
      examples: ["Action: Finish[等于 6250000。]"],
    },
  },
  {
    id: "calls", lesson: "08_calls", recording: "lamps", mode: "calls",
    isSolved: (run) => run.mode === "calls" && run.observed("GetWeather", "21.5") && run.answer.includes("21.5"),
    en: {
      name: "Function calling", question: "What is the weather in Beijing?",
      text: "This is the first challenge in the other protocol. The tools now come as JSON schemas, a result has the role “tool”, and there is no Finish.",
      goal: "Call GetWeather as a function. Then answer in plain words.",
      examples: ['GetWeather {"city": "Beijing"}', "It is 21.5 °C and clear."],
    },
    zh: {
      name: "函数调用", question: "北京今天天气怎么样？",
      text: "还是第一个挑战，只是换了一种协议：工具以 JSON schema 的形式给出，结果的角色是“tool”，也不再需要 Finish。",
      goal: "用函数调用的方式调用 GetWeather，再直接用文字回答。",
      examples: ['GetWeather {"city": "北京"}', "北京晴，21.5 °C。"],
    },
  },
  {
    id: "free", lesson: "16_real_thing", recording: { en: "en-3", zh: "zh-3" },
    en: {
      name: "Free play", question: "Look up the Earth's radius, then calculate its surface area with 4πr².",
      text: "Ask anything, and try the switches. The sample data knows the Earth, Einstein, Newton and the weather in Beijing.",
      examples: ["Action: Search[Earth radius]", "Action: Calculator[4 * pi * 6371^2]", "Action: Finish[About 510 million km².]"],
    },
    zh: {
      name: "自己提问", question: "查一下地球的半径，再用 4πr² 算出它的表面积。",
      text: "随便问，也试试各个开关。示例数据里有地球、爱因斯坦、牛顿和北京的天气。",
      examples: ["Action: Search[地球半径]", "Action: Calculator[4 * pi * 6371^2]", "Action: Finish[约 5.1 亿平方千米。]"],
    },
  },
];
Object.assign(globalThis, { Words, Guards, Challenges });
