// Draws a run: on one side the request that the model is sent, and on the other the steps so far.
// The front page, the lessons and the playground share it. Text from a run is only ever set as text.
//
// A run is a list of a run file's events, with an event of the type `request` for each request.
const Player = (() => {
  const WORDS = {
    en: {
      sent: "What the model is sent", happened: "What happens", question: "Question", step: "Step", new: "new",
      function: "function", tokens: (all, more) => `about ${all} tokens${more ? `, ${more} more than before` : ""}`,
      stop: "Stop word:", wrote: "The model wrote", you: "You wrote", thought: "Thought", action: "Action",
      observation: "Observation", failed: "The tool failed", malformed: "Malformed", guard: "Guard", answer: "Answer",
      none: "There is no answer.", stopped: "The stop word cut this off", compaction: "The history was shortened.",
      examples: (count) => `${count} messages of worked examples`,
      back: "Back", next: "Next", waiting: "The request is sent. Press Next to see the reply.",
      recorded: (model, date) => `A real run of ${model}, recorded on ${date} and not edited.`, choose: "Recording",
    },
    zh: {
      sent: "模型收到的内容", happened: "发生了什么", question: "问题", step: "步骤", new: "新增",
      function: "函数", tokens: (all, more) => `约 ${all} 个 token${more ? `，比上次多 ${more} 个` : ""}`,
      stop: "停止词：", wrote: "模型写的是", you: "你写的是", thought: "Thought（思考）", action: "Action（动作）",
      observation: "Observation（观察）", failed: "工具出错", malformed: "格式错误", guard: "护栏", answer: "答案",
      none: "没有得到答案。", stopped: "被停止词截掉的部分", compaction: "历史被压缩了。",
      examples: (count) => `${count} 条示例消息`,
      back: "上一步", next: "下一步", waiting: "请求已发出。点“下一步”看回复。",
      recorded: (model, date) => `${model} 的真实运行，录制于 ${date}，未经修改。`, choose: "录制",
    },
  };
  const words = () => WORDS[document.documentElement.lang.startsWith("zh") ? "zh" : "en"];

  function element(tag, className, ...children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
  }
  const block = (kind, label, text) => element("div", kind, element("b", "", label), element("div", "text", text));
  const written = ({ content, calls = [] }) =>
    [content, ...calls.map((call) => `${call.tool} ${call.input ?? ""}`)].filter(Boolean).join("\n");

  function parts({ tools, messages }) {
    const tool = ({ name, description, schema }) => [`${words().function} ${name}`, `${description}\n${JSON.stringify(schema)}`];
    return [...tools.map(tool), ...messages.map((message) => [message.role, written(message)])];
  }

  // The last request of `events`. What the request before it did not have is marked.
  function drawRequest(events) {
    const [request, before] = events.filter((event) => event.type === "request").reverse();
    const [used, usedBefore] = events.filter((event) => event.type === "context").map((event) => event.used).reverse();
    const [now, earlier] = [parts(request), before ? parts(before) : []];
    const changed = now.findIndex((part, at) => part.join("\n") !== earlier[at]?.join("\n"));
    const isNew = (at) => changed >= 0 && at >= changed;
    const part = ([label, text], at) => (isNew(at) ? block("part new", `${label} · ${words().new}`, text) : block("part", label, text));
    const blocks = now.map(part);
    // The worked examples stand between the system prompt and the question. They are long, so they start folded.
    const opening = parts(events.find((event) => event.type === "request")).slice(0, -1);
    const start = request.tools.length + 1;
    if (opening.length > start && opening.join() === now.slice(0, opening.length).join()) {
      const examples = blocks.slice(start, opening.length);
      blocks.splice(start, examples.length, element("details", "", element("summary", "", words().examples(examples.length)), ...examples));
    }
    const list = element("div", "sent", ...blocks);
    Object.assign(list, { tabIndex: 0, role: "group", ariaLabel: words().sent });
    if (request.stop.length > 0) list.append(element("p", "note", `${words().stop} ${JSON.stringify(request.stop)}`));
    const count = element("small", "right", used ? words().tokens(used, used > usedBefore ? used - usedBefore : 0) : "");
    return [element("h3", "", words().sent, count), list];
  }

  function drawEvent(event, step) {
    const say = words();
    switch (event.type) {
      case "reply": {
        const author = step.find((other) => other.type === "author");
        const raw = block("model", author && !author.model ? say.you : `${say.wrote}${author ? ` (${author.model})` : ""}`, written(event.reply));
        const cut = step.filter((other) => other.type === "stopped").slice(-1);
        const thought = step.filter((other) => other.type === "thought").map((other) => other.text).join("").trim();
        const lost = cut.map((other) => block("replaced", say.stopped, other.text));
        // In a reply that is only an answer, the text that streamed is no thought.
        const isThought = thought && (event.reply.calls || thought !== event.reply.content.trim());
        return [raw, ...lost, ...(isThought ? [block("thought", say.thought, thought)] : [])];
      }
      case "action": return [block("action", say.action, `${event.tool}[${event.input}]`)];
      case "observation": return [block(event.failed ? "bad" : "observation", event.failed ? say.failed : say.observation, event.text)];
      case "malformed": return [block("bad", say.malformed, event.problem)];
      case "guard": case "note": return [block("guard", `◆ ${say.guard}: ${event.guard ?? event.by}`, event.text)];
      case "compaction": return [block("guard", `◆ ${say.guard}: compaction`, say.compaction)];
      case "end": return [answer(event) === null ? block("end bad", say.answer, say.none) : block("end", say.answer, answer(event))];
      default: return [];
    }
  }

  // The answer of an `end` event, or null.
  const answer = ({ outcome }) => (outcome.kind === "malformed" ? null : (outcome.text ?? null));

  // Draws `events` into `sides`. `next` is what the last step shows while its reply is missing.
  function draw(sides, events, next) {
    const steps = [[]];
    for (const event of events) {
      if (event.type === "step") steps.push([]);
      steps.at(-1).push(event);
    }
    const question = block("question", words().question, events.find((event) => event.type === "question").text);
    const cards = steps.slice(1).map((step, at) =>
      element("article", "step", element("h3", "", `${words().step} ${at + 1}`), ...step.flatMap((event) => drawEvent(event, step))));
    if (next) cards.at(-1).append(next);
    const request = element("div", "side", ...drawRequest(events));
    sides.replaceChildren(request, element("div", "side", element("h3", "", words().happened), element("div", "between", question), ...cards));
    const list = request.querySelector(".sent");
    const isFirst = events.filter((event) => event.type === "request").length === 1;
    list.scrollTop = isFirst ? 0 : (list.querySelector(".new")?.offsetTop ?? list.scrollHeight) - 60;
  }

  // A player for `recordings`, with which the reader steps through one.
  function stepper(recordings) {
    let [recording, at] = [recordings[0], 0];
    const button = (className, label, move) => {
      const made = element("button", className, label);
      made.addEventListener("click", () => made.ariaDisabled === "true" || show(at + move));
      return made;
    };
    const [back, next] = [button("back", `← ${words().back}`, -1), button("next primary", `${words().next} →`, 1)];
    const [place, origin, sides] = [element("small", ""), element("p", "note"), element("div", "sides")];
    place.ariaLive = "polite";
    const choice = element("select", "", ...recordings.map(({ title }) => element("option", "", title)));
    Object.assign(choice, { hidden: recordings.length < 2, ariaLabel: words().choose });
    choice.addEventListener("change", () => {
      recording = recordings[choice.selectedIndex];
      show(0);
    });

    function show(position) {
      const { events, model, date } = recording;
      // A stop after each request, and one after what its reply led to.
      const ends = events.flatMap((event, index) => (event.type === "request" ? [index + 1] : event.type === "step" && event.number > 1 ? [index] : []));
      ends.push(events.length);
      at = position;
      const shown = events.slice(0, ends[at]);
      draw(sides, shown, shown.at(-1).type === "request" && element("p", "note", words().waiting));
      back.ariaDisabled = at === 0;
      next.ariaDisabled = at === ends.length - 1;
      place.textContent = `${at + 1} / ${ends.length}`;
      origin.textContent = words().recorded(model, date);
    }
    show(0);
    return element("div", "player", element("div", "row", back, next, place, choice), origin, sides);
  }

  // A page asks for a player with an element that holds the recordings. The shadow root keeps the
  // book's style and the player's style apart.
  for (const host of document.querySelectorAll("[data-recordings]")) {
    const style = new CSSStyleSheet();
    style.replaceSync(host.dataset.style);
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [style];
    root.append(stepper(JSON.parse(host.dataset.recordings)));
  }

  return { answer, draw, element, stepper };
})();
globalThis.Player = Player;
