// The playground's controls. It keeps the learner's replies and switches, and the loop does the rest.
(async () => {
  const { element } = Player;
  // Drawing takes some elements out of the page for a time, so they are all looked up once.
  const ids = Object.fromEntries([...document.querySelectorAll("[id]")].map((found) => [found.id, found]));
  const labels = [...document.querySelectorAll("[data-say]")];
  const data = JSON.parse(ids.data.textContent);
  const solved = new Set();
  let [challenge, state, result, waiting, run] = [];

  // A browser may refuse storage to a page from a disk.
  function stored(value) {
    try {
      if (value) localStorage.setItem("thinkloop-language", value);
      return localStorage.getItem("thinkloop-language");
    } catch {
      return null;
    }
  }
  const asked = new URLSearchParams(location.search).get("lang") ?? stored() ?? navigator.language;
  let language = asked.startsWith("zh") ? "zh" : "en";
  const say = () => Words[language];

  function translate() {
    document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
    document.title = `${say().title} · thinkloop`;
    for (const label of labels) label.textContent = say()[label.dataset.say];
    ids.challenges.ariaLabel = say().challenges;
    ids.home.href = data.site + (language === "zh" ? "index.zh-CN.html" : "index.html");
    ids.guards.replaceChildren(...Object.entries(Guards).map(([name, texts]) => {
      const box = Object.assign(element("input", ""), { type: "checkbox", name: "guard", value: name });
      return element("label", "", box, ` ${name}`, element("small", "", texts[language === "zh" ? 1 : 0]));
    }));
    ids.challenges.replaceChildren(...Challenges.map((one) => {
      const button = element("button", "");
      button.addEventListener("click", () => open(one));
      return button;
    }));
  }

  function open(chosen) {
    challenge = chosen;
    const { mode = "react", profile = "standard", without = [] } = challenge;
    ids.question.value = challenge[language].question;
    ids.reply.value = "";
    ids.recording.replaceChildren();
    history.replaceState(null, "", `#${challenge.id}`);
    return change({ question: challenge[language].question, mode, profile, without, replies: [] });
  }

  // Runs the loop with `changes`, and keeps them if that works.
  async function change(changes) {
    waiting?.abort();
    const next = { ...state, ...changes };
    try {
      result = await run({ ...next, date: new Date().toISOString().replace(/\.\d+Z/, "+00:00") });
      state = next;
      ids.problem.textContent = "";
    } catch {
      ids.problem.textContent = say().crashed;
    }
    draw();
  }

  // What a challenge may ask about the run.
  function facts() {
    const some = (type, test) => result.events.some((event) => event.type === type && test(event));
    const end = result.events.find((event) => event.type === "end");
    return {
      mode: state.mode,
      answer: (end && Player.answer(end)) ?? "",
      guarded: (name) => some("guard", (event) => event.guard === name),
      observed: (tool, text) => some("observation", (event) => !event.failed && event.tool.includes(tool) && event.text.includes(text)),
      wrote: (pattern) => used().some(({ typed }) => pattern.test(typed ?? "")),
    };
  }
  const used = () => state.replies.slice(0, result.replies_used);

  function draw() {
    const focused = document.activeElement;
    const { name, text, goal } = challenge[language];
    const isSolved = challenge.isSolved?.(facts()) ?? false;
    if (isSolved) solved.add(challenge);
    Challenges.forEach((one, at) => {
      const button = ids.challenges.children[at];
      button.textContent = `${solved.has(one) ? "✓" : `${at + 1}.`} ${one[language].name}`;
      button.className = solved.has(one) ? "done" : "";
      button.ariaCurrent = one === challenge ? "step" : null;
    });
    ids.name.textContent = name;
    ids.text.textContent = text;
    ids.goal.lastElementChild.textContent = goal;
    ids.goal.hidden = !goal;
    ids.own.hidden = Boolean(goal);
    ids.lesson.href = `${data.site}book/${language === "zh" ? "zh/" : ""}lessons/${challenge.lesson}/index.html`;
    ids.live.hidden = ids.recording.hasChildNodes();
    ids.real.textContent = ids.live.hidden ? say().leave : say().real;

    for (const input of ids.switches.querySelectorAll("input")) {
      input.checked = input.name === "guard" ? !state.without.includes(input.value) : state[input.name] === input.value;
    }
    ids.chosen.textContent = [say()[state.mode], state.profile, ...state.without.map((guard) => `− ${guard}`)].join(" · ");
    Player.draw(ids.sides, result.events, result.ollama_request && ids.answer);
    ids.sides.lastElementChild.append(ids.after);
    ids.reply.placeholder = state.mode === "react" ? "Thought: …\nAction: Tool[input]" : "";
    ids.calls.hidden = state.mode !== "calls";
    ids.ask.textContent = say().ask;
    ids.asking.textContent = "";
    ids.solved.hidden = !isSolved;
    ids.after.hidden = used().length === 0;
    // Drawing moves the controls, and a moved element loses the focus.
    if (ids.answer.contains(focused) || ids.after.contains(focused)) {
      (result.ollama_request && (!isSolved || ids.after.contains(focused)) ? ids.reply : isSolved ? ids.next : ids.back).focus();
    }
  }

  function send() {
    const typed = ids.reply.value;
    if (typed.trim() === "") return ids.reply.focus();
    ids.reply.value = "";
    return change({ replies: [...used(), { typed }] });
  }

  async function connect() {
    ids.models.hidden = ids.ask.hidden = true;
    try {
      const { models } = await askOllama(ids.address.value, "/api/tags", say(), { signal: AbortSignal.timeout(30_000) });
      if (models.length === 0) throw new Error(say().noModels);
      ids.model.replaceChildren(...models.map(({ name }) => element("option", "", name)));
      ids.models.hidden = ids.ask.hidden = false;
      ids.connection.textContent = "";
    } catch (error) {
      ids.connection.textContent = error.message;
    }
  }

  async function ask() {
    if (waiting) return waiting.abort();
    waiting = new AbortController();
    const { signal } = waiting;
    ids.ask.textContent = say().cancel;
    Object.assign(ids.asking, { className: "", textContent: say().asking });
    try {
      const ollama = await askOllama(ids.address.value, "/api/chat", say(), { body: { model: ids.model.value, ...result.ollama_request }, signal });
      await change({ replies: [...used(), { ollama }] });
    } catch (error) {
      Object.assign(ids.asking, { className: "failed", textContent: signal.aborted ? "" : error.message });
    }
    waiting = null;
    ids.ask.textContent = say().ask;
  }

  const clicks = {
    send, connect, ask,
    example() {
      const { examples } = challenge[language];
      // The wrap-up may come earlier than the examples expect.
      ids.reply.value = examples.at(facts().guarded("wrap-up") ? -1 : Math.min(used().length, examples.length - 1));
      ids.reply.focus();
    },
    back() {
      ids.reply.value = used().at(-1).typed ?? "";
      change({ replies: used().slice(0, -1) });
    },
    restart: () => change({ replies: [] }),
    next: () => open(Challenges[Challenges.indexOf(challenge) + 1]).then(() => ids.name.focus()),
    real() {
      const recording = data.recordings[challenge.recording[language] ?? challenge.recording];
      ids.recording.replaceChildren(...(ids.live.hidden ? [] : [Player.stepper([recording])]));
      draw();
    },
    download() {
      const href = URL.createObjectURL(new Blob([result.run_file], { type: "application/jsonl" }));
      Object.assign(element("a", ""), { href, download: `${challenge.id}.jsonl` }).click();
    },
    language() {
      const question = state.question;
      language = language === "zh" ? "en" : "zh";
      stored(language === "zh" ? "zh-CN" : "en");
      translate();
      ids.recording.replaceChildren();
      // A run that has begun keeps its question.
      return used().length === 0 ? open(challenge) : change({ question });
    },
  };
  for (const [id, action] of Object.entries(clicks)) ids[id].addEventListener("click", action);
  ids.reply.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.isComposing) {
      event.preventDefault();
      send();
    }
  });
  ids.question.addEventListener("change", () => ids.question.value.trim() && change({ question: ids.question.value, replies: [] }));
  ids.switches.addEventListener("change", ({ target }) => {
    const without = [...ids.guards.querySelectorAll("input:not(:checked)")].map((box) => box.value);
    change(target.name === "guard" ? { without } : { [target.name]: target.value });
  });

  translate();
  try {
    run = await loadLoop(data.wasm);
  } catch {
    ids.problem.textContent = say().tooOld;
    return;
  }
  document.querySelector("main").hidden = false;
  await open(Challenges.find(({ id }) => `#${id}` === location.hash) ?? Challenges[0]);
})();
