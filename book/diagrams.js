// Draws the mermaid blocks. The library is large, so only a page that has one loads it.
(() => {
  const blocks = document.querySelectorAll("code.language-mermaid");
  if (blocks.length === 0) return;
  const library = document.createElement("script");
  library.src = `${path_to_root}mermaid.min.js`;
  library.onload = async () => {
    mermaid.initialize({ startOnLoad: false, theme: "neutral" });
    for (const [number, block] of blocks.entries()) {
      const figure = document.createElement("figure");
      figure.className = "diagram";
      figure.innerHTML = (await mermaid.render(`diagram-${number}`, block.textContent)).svg;
      // On a phone it scrolls, rather than shrink until nobody can read it.
      const drawing = figure.firstElementChild;
      drawing.style.minWidth = `${drawing.viewBox.baseVal.width * 0.7}px`;
      block.parentElement.replaceWith(figure);
    }
  };
  document.head.append(library);
})();
