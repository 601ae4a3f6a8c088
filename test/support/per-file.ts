// The files of the unit group share their process and its modules, so a helper's top level runs only for the first.
const setUps = [];

/** Runs `setUp` now, and again before each later file of this process. It may register hooks. */
export function forEachFile(setUp) {
  setUps.push(setUp);
  setUp();
}

export const setUpNextFile = () => setUps.forEach((setUp) => setUp());
