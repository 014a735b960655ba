// mdBook's index splits text at spaces, and Chinese has none. So Chinese is looked for in the text itself.
(() => {
  const searchIndex = elasticlunr.Index.prototype.search;

  // The sections that hold every word, best first.
  function scan(sections, words) {
    const results = [];
    for (const [ref, doc] of Object.entries(sections)) {
      const [title, body] = [doc.title.toLowerCase(), doc.body.toLowerCase()];
      const counts = words.map((word) => (title.includes(word) ? 10 : 0) + body.split(word).length - 1);
      if (words.length === 0 || counts.includes(0)) continue;
      const score = counts.reduce((sum, count) => sum + count);
      results.push({ ref, score, doc: { ...doc, body: excerpt(doc.body, words[0]) } });
    }
    return results.sort((a, b) => b.score - a.score);
  }

  // mdBook emphasises what stands between spaces, so the word gets two.
  function excerpt(text, word) {
    const start = text.toLowerCase().indexOf(word);
    if (start < 0) return text.slice(0, 100);
    const end = start + word.length;
    return `…${text.slice(Math.max(0, start - 40), start)} ${text.slice(start, end)} ${text.slice(end, end + 60)}…`;
  }

  elasticlunr.Index.prototype.search = function (query, options) {
    const isChinese = ({ ref }) => window.search.doc_urls[ref].startsWith("zh/");
    const isManual = ({ ref }) => window.search.doc_urls[ref].startsWith("manual/");
    // The reader's own edition comes first, then the manual, and then the other edition.
    const readsChinese = document.documentElement.lang !== "en";
    const order = (result) => (isChinese(result) === readsChinese ? 0 : isManual(result) ? 1 : 2);
    const sorted = (results) => results.sort((a, b) => order(a) - order(b));
    if (!readsChinese && !/\p{Script=Han}/u.test(query)) return sorted(searchIndex.call(this, query, options));
    const find = (words) => sorted(scan(this.documentStore.docs, words));
    const asTyped = find(query.toLowerCase().split(/\s+/));
    if (asTyped.length > 0) return asTyped;
    // Several words may have been typed with nothing between them.
    const pieces = [...new Intl.Segmenter("zh", { granularity: "word" }).segment(query.toLowerCase())];
    return find(pieces.filter((piece) => piece.isWordLike).map((piece) => piece.segment));
  };

  // mdBook waits for a key, and choosing a word in an input method presses none.
  const bar = document.getElementById("mdbook-searchbar");
  bar.addEventListener("input", () => bar.dispatchEvent(new KeyboardEvent("keyup")));
})();
