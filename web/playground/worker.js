// Runs the engine off the page's thread. It is sent the compiled module, and then requests.

/** @typedef {{ memory: WebAssembly.Memory, buffer(length: number): number, reply(): number }} Exports */

const page = {
  milliseconds: () => performance.now(),
  random: () => Math.floor(Math.random() * 1e9),
};

/** @type {WebAssembly.Module} */
let module;
/** @type {Exports | undefined} */
let engine;

/**
 * @param {string} request
 * @returns {Promise<string>}
 */
async function reply(request) {
  engine ??= /** @type {Exports} */ ((await WebAssembly.instantiate(module, { page })).exports);
  const { memory, buffer, reply } = engine;
  // Memory may grow while the buffer is made, so its view is taken afterwards.
  const view = (/** @type {number} */ length) => {
    const start = buffer(length) >>> 0;
    return new Uint8Array(memory.buffer, start, length);
  };
  const bytes = new TextEncoder().encode(request);
  view(bytes.length).set(bytes);
  return new TextDecoder().decode(view(reply()));
}

onmessage = async (/** @type {MessageEvent<WebAssembly.Module | string>} */ { data }) => {
  if (typeof data !== "string") {
    module = data;
    return;
  }
  try {
    postMessage(await reply(data));
  } catch (cause) {
    // A browser has less stack and memory than the command line. The next request gets a new engine.
    engine = undefined;
    postMessage(
      JSON.stringify({ ok: false, error: `This is too much for a browser; try the command line. (${cause})` }),
    );
  }
};
