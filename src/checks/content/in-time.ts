// What the target shows before or after the moment of its capture, and the reference does not.
import { type Fact, type Pair, textOf, valueOf } from '../../model/index.js';
import { quote } from '../../text/text.js';

const withoutNumbers = (text: string): string => text.replace(/\d+/g, '#');

export function factsInTime({ target, reference }: Pair): Fact[] {
  const [page, before] = [valueOf(target.parts.page), valueOf(reference?.parts.page)];
  const outline = valueOf(reference?.parts.outline);
  // An older capture recorded neither.
  if (!page?.passingErrors || !before?.passingErrors || !outline) return [];
  const { passingErrors: known } = before;
  const facts: Fact[] = page.passingErrors
    .filter(
      (text) =>
        ![...known, textOf(outline, 0)].some((shown) => withoutNumbers(shown).includes(withoutNumbers(text))),
    )
    .map((text) => ({
      rule: 'content/passing-error',
      cause: withoutNumbers(text),
      message: `An error message shows for a moment, which the source does not show: ${quote(text, 200)}`,
    }));
  if (page.turnsBlank && !before.turnsBlank)
    facts.push({
      rule: 'content/turns-blank',
      cause: '',
      message: 'A timer leaves the page blank within 10 s of loading; on the source it stays',
    });
  return facts;
}
