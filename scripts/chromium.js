// What scripts/check-view, check-site and check-playground share.
const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

// Chromium, driven by its DevTools protocol over a pipe. Its profile goes in the folder `scratch`.
// Screenshots are taken only if there is a folder `shots` for them.
async function openBrowser(scratch, shots) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const names = ["chromium", "chromium-browser"];
  const program = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(fs.existsSync);
  assert(program, "chromium is not on PATH. Install it (for example: sudo apt install chromium).");
  const flags = ["--headless", "--remote-debugging-pipe", `--user-data-dir=${scratch}/profile`, "--disable-gpu"];
  flags.push("--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
  // Chromium's sandbox refuses to run as root.
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const child = spawn(program, flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  const [waiting, events, closed] = [[], [], once(child, "close")];
  let unread = "";
  child.stdio[4].setEncoding("utf8").on("data", (data) => {
    const messages = (unread + data).split("\0");
    unread = messages.pop();
    for (const message of messages.map((text) => JSON.parse(text))) {
      if (message.id) waiting[message.id - 1](message);
      else events.push(message);
    }
  });
  let sessionId;
  async function send(method, params = {}) {
    const answered = new Promise((resolve) => waiting.push(resolve));
    child.stdio[3].write(`${JSON.stringify({ id: waiting.length, method, params, sessionId })}\0`);
    const { result, error } = await Promise.race([answered, closed.then(() => ({ error: "Chromium has ended" }))]);
    assert(!error, `${method}: ${JSON.stringify(error)}`);
    return result;
  }
  setTimeout(() => child.kill(), 600_000).unref();
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
  for (const domain of ["Page", "Network", "Runtime", "Log"]) await send(`${domain}.enable`);
  function close() {
    child.kill();
    return closed;
  }

  async function inPage(code, argument) {
    const expression = `(${code})(${JSON.stringify(argument) ?? ""})`;
    const { result, exceptionDetails } = await send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    assert(!exceptionDetails, result.description);
    return result.value;
  }
  async function until(what, condition) {
    for (let tries = 0; !(await condition()); tries++) {
      assert(tries < 600, `waited in vain for ${what}`);
      await sleep(50);
    }
  }
  // Does something that loads a page, and waits for that page.
  async function load(action) {
    events.length = 0;
    await action();
    await until("a page", () => events.some((event) => event.method === "Page.loadEventFired"));
  }
  async function visit(url, width = 1200, scheme = "light") {
    await send("Emulation.setDeviceMetricsOverride", { width, height: 900, deviceScaleFactor: 1, mobile: width < 500 });
    await send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: scheme }] });
    await load(() => send("Page.navigate", { url }));
  }
  async function press(key, windowsVirtualKeyCode, more = {}) {
    await send("Input.dispatchKeyEvent", { type: "keyDown", key, windowsVirtualKeyCode, ...more });
    await send("Input.dispatchKeyEvent", { type: "keyUp", key, windowsVirtualKeyCode });
  }
  async function shoot(name, isWhole = true) {
    if (!shots) return;
    const { width, height } = (await send("Page.getLayoutMetrics")).cssContentSize;
    const whole = { clip: { x: 0, y: 0, width, height: Math.min(height, 2600), scale: 1 }, captureBeyondViewport: true };
    const { data } = await send("Page.captureScreenshot", isWhole ? whole : {});
    fs.mkdirSync(shots, { recursive: true });
    fs.writeFileSync(path.join(shots, `${name.replace(".html", "").replaceAll("/", "-")}.png`), data, "base64");
  }
  const isError = ({ method, params }) => /exceptionThrown|entryAdded/.test(method) || params?.type === "error";
  return { send, events, close, inPage, until, load, visit, press, shoot, errors: () => events.filter(isError) };
}

// Runs in the page: the lowest contrast between any text and what is behind it, as WCAG defines it.
function lowestContrast() {
  const luminance = (colour) => {
    const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    // A mixed colour is written as color(srgb …), from 0 to 1.
    const [red, green, blue] = colour.match(/[\d.]+/g).map((value) => linear(value / (colour.startsWith("color") ? 1 : 255)));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  const ratios = [...document.body.querySelectorAll("*")].map((element) => {
    const hasText = element.checkVisibility() && [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    const ratio = luminance(getComputedStyle(element).color) / luminance(behind(element));
    return hasText ? Math.max(ratio, 1 / ratio) : Infinity;
  });
  return Math.min(...ratios);
}

module.exports = { lowestContrast, openBrowser };
