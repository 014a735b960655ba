// Loads the loop's WebAssembly, and passes JSON to it. playground/src/exports.rs is the other side.
globalThis.loadLoop = async (packed) => {
  const gzip = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const bytes = await new Response(new Blob([gzip]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const module = await WebAssembly.compile(bytes);
  // Only the clock's crates import anything, and the playground offers no clock.
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from] ??= {};
    imports[from][name] = () => { throw new Error(`${name} is not provided`); };
  }
  let { exports } = await WebAssembly.instantiate(module, imports);

  return async (input) => {
    const json = new TextEncoder().encode(JSON.stringify(input, (_, value) => value?.toWellFormed?.() ?? value));
    // `buffer` may grow the memory, so the memory is looked up after it.
    const view = (size) => {
      const address = exports.buffer(size);
      return new Uint8Array(exports.memory.buffer, address, size);
    };
    try {
      view(json.length).set(json);
      const result = JSON.parse(new TextDecoder().decode(view(exports.run())));
      if (result.error) throw new Error(result.error);
      return result;
    } catch (error) {
      // After a panic, the instance cannot be used again.
      ({ exports } = await WebAssembly.instantiate(module, imports));
      throw error;
    }
  };
};
