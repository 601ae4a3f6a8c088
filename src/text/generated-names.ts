// Tells the class names that a build tool generates from those that a person wrote.

/** Each pattern matches a whole generated name. Its group, where it has one, is the part that the author wrote. */
const GENERATED: RegExp[] = [
  // Emotion, whose development builds add a label, and Ant Design.
  /^(?:css|mui|[a-z-]*emotion-cache|css-dev-only-do-not-override)-(?:[a-z]{6,7}|(?=[a-z]*\d)[a-z\d]{1,7})(?:-([A-Za-z][\w-]*))?$/,
  /^e(?=[a-z\d]*\d[a-z])[a-z\d]{6,9}\d$/,
  // JSS in production, and in development.
  /^jss\d+(?:-\d+)*$/,
  /^((?:makeStyles|[A-Z][A-Za-z]+)-[a-z][A-Za-z\d]*)(?:-\d+)+$/,
  // styled-components: the component's id, with and without its display name.
  /^sc-(?=[a-z]*[A-Z\d])[A-Za-z\d]{5,10}(?:-\d+)?$/,
  /^([A-Za-z][\w-]*)-sc-[a-z\d]{5,8}-\d+$/,
  // The scopes of Svelte, Astro, styled-jsx and Angular.
  /^svelte-[a-z\d]{5,8}$/,
  /^astro-(?=[a-z]*[A-Z\d])[A-Za-z\d]{8}$/,
  /^jsx-[\da-f]{6,}$/,
  /^ng-tns-c\d+-\d+$/,
  // CSS modules: Vite's, Turbopack's, and those of Next and Create React App.
  /^_([A-Za-z][\w-]*)_[a-z\d]{5}_\d+$/,
  /^[\w-]+-module(?:-s[ac]ss-module)?__[\w-]{6}__([\w-]+)$/,
  /^([A-Za-z][A-Za-z\d-]*_[A-Za-z][A-Za-z\d-]*)__(?![A-Z]?[a-z]+$)[\w+-]{5}$/,
  /^([A-Za-z][\w-]*--[A-Za-z][\w-]*?)--(?![a-z]+\d?$)[\w+-]{5}$/,
  // StyleX's atoms.
  /^x(?=[a-z\d]*\d[a-z])[a-z\d]{6,7}$/,
];

/** Such as styled-components' `kDmLxq` and webpack's `_2x9aBfK0qLm3ZrT7yWv1`: the case changes too often for words. */
function isRandom(name: string): boolean {
  if (!/^_?[A-Za-z\d]{5,}$/.test(name) || !/[A-Z]/.test(name) || !/[a-z]/.test(name)) return false;
  const pieces = name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const words = pieces.filter(
    (piece) => /^(?=.*[aeiouy])[A-Za-z][a-z]{2,}$|^(btn|img|txt)$/i.test(piece) && /[a-z]/.test(piece),
  );
  return name.length < 3 * pieces.length && words.join('').length < name.length / 2;
}

/** Whether the name can differ in the next build, though nobody renamed it. */
export const isGeneratedClass = (name: string): boolean =>
  GENERATED.some((pattern) => pattern.test(name)) || isRandom(name);

/** What is the same in every build: a written name whole, `card` of `_card_1x2y3_7`, and nothing of `css-1i23nwm`. */
export function stableClass(name: string): string | undefined {
  const pattern = GENERATED.find((one) => one.test(name));
  if (pattern) return pattern.exec(name)?.[1];
  return isRandom(name) ? undefined : name;
}

const CLASS_SELECTOR = /\.(-?[A-Za-z_](?:[\w-]|\\.)*)/g;
/** The attributes by which Vue, Angular and Astro scope a component's rules. */
const SCOPE_ATTRIBUTE = /\[(?:data-v-[\da-f]{7,8}|_ng(?:content|host)-[\w-]+|data-astro-cid-[a-z\d]{8})\]/g;

/** As an element has them, with no escapes. */
export const classesIn = (selector: string): string[] =>
  [...selector.matchAll(CLASS_SELECTOR)].map(([, name = '']) => name.replace(/\\(.)/g, '$1'));

/** The classes in a selector of which nothing is stable. */
export const opaqueClassesIn = (selector: string): string[] =>
  [...selector.matchAll(CLASS_SELECTOR)].flatMap(([, name = '']) => (stableClass(name) ? [] : [name]));

/** A selector as its author wrote it. Where a generated class is all that names an element, `nameOf` names it, or else `*` does. */
export function stableSelector(
  selector: string,
  nameOf: (generated: string) => string | undefined = () => undefined,
): string {
  return selector
    .replace(SCOPE_ATTRIBUTE, '')
    .replace(/:where\((?:\.(?:svelte|astro)-\w+)?\)/g, '')
    .replace(/(?:[^\s>+~,()\\]|\\.)+/g, (compound) => {
      const rest = compound.replace(CLASS_SELECTOR, (_, name: string) => {
        const stable = stableClass(name);
        return stable ? `.${stable}` : '';
      });
      const [generated] = opaqueClassesIn(compound);
      if (generated === undefined) return rest;
      const name = nameOf(generated);
      if (name?.startsWith('.') && !/^[a-z]/i.test(rest))
        return rest.includes(name) ? rest : `${name}${rest}`;
      return /^[.#a-z]/i.test(rest) ? rest : `${name ?? '*'}${rest}`;
    });
}
