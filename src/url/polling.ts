/** A call that is made this often is a poll: it never ends, and its count is chance. */
export const POLL_ROUNDS = 3;

/** Equal for all rounds of a poll, which time stamps and cache busters make look new. */
export const pollKey = (call: string): string => call.replace(/\d[\d.]{4,}/g, '#');
