/** A quick 64-bit hash. `crypto.subtle` is missing on pages that are not served securely. */
export function hash(text: string): string {
  let [low, high] = [0x811c9dc5, 0x1b873593];
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul((high << 5) | (high >>> 27), 0x85ebca6b) ^ code;
  }
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}
