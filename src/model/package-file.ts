/** A file that ships with uiv. In the source, the build and the bundled command alike, this code lies two folders down. */
export const packageFile = (path: string): URL => new URL(`../../${path}`, import.meta.url);
