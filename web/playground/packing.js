// Bytes that are compressed, and written in base 64 to fit in a page or an address.

/**
 * @param {string} packed
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function fromBase64(packed) {
  const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  return new Uint8Array(binary.length).map((_, place) => binary.charCodeAt(place));
}

/**
 * @param {string} packed
 * @param {number} most A few bytes can unpack to any number, so it stops past this many.
 * @returns {Promise<Blob>}
 */
export async function unpack(packed, most) {
  const reader = new Blob([fromBase64(packed)]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts = [];
  for (let size = 0; size <= most;) {
    const { value } = await reader.read();
    if (!value) break;
    parts.push(value);
    size += value.length;
  }
  return new Blob(parts);
}

/**
 * @param {string} text
 * @returns {Promise<string>}
 */
export async function pack(text) {
  const compressed = new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("gzip")));
  const binary = Array.from(new Uint8Array(await compressed.arrayBuffer()), (byte) => String.fromCharCode(byte));
  return btoa(binary.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
