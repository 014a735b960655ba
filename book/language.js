// One book holds both editions, the Chinese one under zh/. This shows one of them, and a button for the other.
(() => {
  const root = new URL(path_to_root || ".", location).pathname;
  const place = (address) => new URL(address, location).pathname.slice(root.length);
  const here = place(location) || "index.html";
  const part = (path) => path.match(/^(zh|manual|source)\//)?.[1];

  // The manual and the sources have one edition, so there the reader keeps the language that they came with.
  // The front page and the playground read the same key.
  const KEY = "thinkloop-language";
  const shared = part(here) === "manual" || part(here) === "source";
  const chinese = shared ? localStorage.getItem(KEY) === "zh-CN" : part(here) === "zh";
  const language = chinese ? "zh-CN" : "en";
  localStorage.setItem(KEY, language);
  document.documentElement.lang = language;
  if (shared) document.querySelector("main").lang = "en";
  if (chinese) document.getElementById("mdbook-searchbar").placeholder = "搜索全书…";

  // Such a page links to the English edition, which would end a Chinese reader's choice.
  for (const link of shared && chinese ? document.querySelectorAll("main a[href]") : []) {
    if (link.origin === location.origin && link.pathname.startsWith(root) && !part(place(link.href))) {
      link.href = `${path_to_root}zh/${place(link.href)}`;
    }
  }

  function addLink(id, textContent, href) {
    const link = Object.assign(document.createElement("a"), { id, textContent, href });
    document.querySelector(".right-buttons").append(link);
    return link;
  }
  addLink("playground", chinese ? "练习场" : "Playground", `${path_to_root}../playground.html?lang=${language}`);
  const other = shared ? here : chinese ? here.slice("zh/".length) : `zh/${here}`;
  const button = addLink("language", chinese ? "English" : "中文", path_to_root + other);
  button.addEventListener("click", () => localStorage.setItem(KEY, chinese ? "en" : "zh-CN"));

  const home = Object.assign(document.createElement("a"), { textContent: "thinkloop" });
  home.href = `${path_to_root}../${chinese ? "index.zh-CN.html" : "index.html"}`;
  document.querySelector(".menu-title").replaceChildren(home);

  // The arrows stop where an edition ends.
  for (const arrow of document.querySelectorAll(".nav-chapters, .mobile-nav-chapters")) {
    if (part(here) === "source" || part(place(arrow.href)) !== part(here)) arrow.remove();
  }
})();
