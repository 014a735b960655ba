// What scripts/check-view and scripts/check-book share.
const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");

// Chromium, driven by its DevTools protocol over a pipe. Its profile goes in the folder `scratch`.
async function openBrowser(scratch) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const names = ["chromium", "chromium-browser"];
  const program = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(fs.existsSync);
  assert(program, "chromium is not on PATH. Install it (for example: sudo apt install chromium).");
  const flags = ["--headless", "--remote-debugging-pipe", `--user-data-dir=${scratch}/profile`, "--disable-gpu"];
  flags.push("--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND");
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
  return { send, events, close };
}

module.exports = { openBrowser };
