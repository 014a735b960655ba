// Talks to the learner's own Ollama. Each error's message is for the learner, in the words of `say`.
globalThis.askOllama = async (address, path, say, { body, signal } = {}) => {
  const base = address.includes("://") ? address.trim() : `http://${address.trim()}`;
  if (!URL.canParse(base) || !/^https?:/.test(base)) throw new Error(say.badAddress);
  let response;
  try {
    const options = { method: body ? "POST" : "GET", body: JSON.stringify(body), signal, redirect: "error", credentials: "omit" };
    response = await fetch(base.replace(/\/+$/, "") + path, options);
  } catch (error) {
    if (signal?.aborted) throw error;
    // A page from a disk has no origin that Ollama could be given.
    throw new Error(location.protocol === "file:" ? say.blocked("*") + say.anyOrigin : say.blocked(location.origin));
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && (answer?.message || answer?.models)) return answer;
  throw new Error(typeof answer?.error === "string" ? `Ollama: ${answer.error}` : `HTTP ${response.status}. ${say.badAddress}`);
};
