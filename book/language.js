// One site holds both editions, the Chinese one under zh/. This shows one of them, and a button for the other.
(() => {
  const root = new URL(path_to_root || ".", location).pathname;
  const place = (address) => new URL(address, location).pathname.slice(root.length);
  const here = place(location) || "index.html";

  // The manual and the sources have one edition, so there the reader keeps the language that they came with.
  const shared = /^(manual|source)\//.test(here);
  const chinese = shared ? sessionStorage.getItem("language") === "zh-CN" : here.startsWith("zh/");
  const language = chinese ? "zh-CN" : "en";
  sessionStorage.setItem("language", language);
  document.documentElement.lang = language;
  if (shared) document.querySelector("main").lang = "en";
  if (chinese) document.getElementById("mdbook-searchbar").placeholder = "搜索全书…";

  const page = shared ? "index.html" : here.replace(/^zh\//, "");
  const button = document.createElement("a");
  button.id = "language";
  button.textContent = chinese ? "English" : "中文";
  button.href = path_to_root + (chinese ? page : `zh/${page}`);
  document.querySelector(".right-buttons").append(button);

  // The arrows stop where an edition ends.
  const part = (path) => path.match(/^(zh|manual|source)\//)?.[1];
  for (const arrow of document.querySelectorAll(".nav-chapters, .mobile-nav-chapters")) {
    if (part(here) === "source" || part(place(arrow.href)) !== part(here)) arrow.remove();
  }
})();
