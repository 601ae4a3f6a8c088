import { joinPath } from '../sources/declared.js';

const PARAMETER = /:(\w+)(\((?:[^()]|\([^()]*\))*\))?([?*+]?)/g;

/** A router's path in the syntax of `parseRoutePattern`. Undefined for a regular expression. */
export function toPattern(path: string): string | undefined {
  const pattern = joinPath(
    path
      // Express 5 puts what is optional in braces.
      .replace(/\{\/:(\w+)\}/g, '/:$1?')
      .replace(/\{\/?\*(\w+)\}/g, '/:$1*')
      .replace(/\{[^}]*\}/g, '')
      .replace(/(?<=^|\/)\*\*?(\w*)(?=\/|$)/g, (_, name: string) => (name ? `:${name}+` : ':rest*'))
      .replace(
        PARAMETER,
        (whole, name: string, only: string | undefined, times: string, offset: number, all: string) => {
          if (times === '*') return `[[...${name}]]`;
          if (times === '+' || /^\(\.[*+]\)$/.test(only ?? '')) return `[...${name}]`;
          const fillsSegment =
            /(^|\/)$/.test(all.slice(0, offset)) && /^(\/|$)/.test(all.slice(offset + whole.length));
          return fillsSegment ? `:${name}${times}` : times ? `[[${name}]]` : `[${name}]`;
        },
      )
      // Fixed text that may be left out.
      .replace(/(?<=(?:^|\/)[^:/]+)\?(?=\/|$)/g, ''),
  );
  return /[*+()|^\\]/.test(pattern) ? undefined : pattern;
}
