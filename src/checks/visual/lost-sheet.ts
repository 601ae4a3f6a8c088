// A style sheet that fails to load, or is no longer linked, is the one cause of all the styles that go with it.
import type { Capture, Fact, Pair, RequestRecord } from '../../model/index.js';
import { fileOf, valueOf } from '../../model/index.js';
import { plural } from '../../text/text.js';
import { format1Path } from '../../url/format-1-identity.js';
import { stablePath } from '../../url/identity.js';
import { appRelative } from '../../url/url.js';
import { hasFailed, urlSubject } from '../network.js';
import { listing, weightOf } from '../shared/differences.js';

function sheetsOf(capture: Capture | undefined): Map<string, RequestRecord> {
  const sheets = (valueOf(capture?.parts.requests) ?? []).filter(({ type }) => type === 'stylesheet');
  return new Map(sheets.map((sheet) => [stablePath(appRelative(capture?.appUrl ?? '', sheet.url)), sheet]));
}

function lostSheet({
  target,
  reference,
}: Pair): { path: string; format1Path: string; how: string; failed: boolean } | undefined {
  const [before, after] = [sheetsOf(reference), sheetsOf(target)];
  const named = (path: string, capture: Capture | undefined): { path: string; format1Path: string } => ({
    path,
    format1Path: format1Path(appRelative(capture?.appUrl ?? '', sheetsOf(capture).get(path)?.url ?? path)),
  });
  for (const [path, sheet] of after) {
    const old = before.get(path);
    if (hasFailed(sheet) && !(old && hasFailed(old)))
      return {
        ...named(path, target),
        how: sheet.status ? `answered ${sheet.status}` : 'failed to load',
        failed: true,
      };
  }
  // Under another name, it may have become part of any new sheet.
  const dropped = [...before].filter(([path, sheet]) => !after.has(path) && !hasFailed(sheet));
  const path =
    dropped.length === 1 && [...after.keys()].every((other) => before.has(other)) && dropped[0]?.[0];
  return path ? { ...named(path, reference), how: 'is no longer loaded', failed: false } : undefined;
}

export function foldIntoLostSheet(facts: Fact[], pair: Pair): Fact[] {
  const sheet = facts.length > 1 ? lostSheet(pair) : undefined;
  if (!sheet) return facts;
  const file = fileOf(sheet.path);
  const wasSetThere = ({ lostStyle }: Fact): boolean =>
    lostStyle !== undefined && (sheet.failed || stablePath(lostStyle.location ?? '').includes(file));
  const follows = (fact: Fact): boolean =>
    wasSetThere(fact) ||
    (fact.details?.['cssRule'] === undefined && !/^visual\/(image|text)$/.test(fact.rule));
  const canTell = Object.keys(pair.reference?.styleSources ?? {}).length > 0;
  if (canTell ? facts.filter(wasSetThere).length < 2 : !sheet.failed) return facts;

  const folded = facts.filter(follows).sort((a, b) => (b.weight ?? 0) - (a.weight ?? 0));
  const [biggest] = folded;
  if (!biggest) return facts;
  const message = `Style sheet ${file} ${sheet.how}, and ${plural(folded.length, 'style')} went with it, such as ${biggest.lostStyle?.message ?? biggest.message}`;
  return [
    {
      rule: 'visual/style-sheet',
      cause: sheet.path,
      format1: { cause: sheet.format1Path },
      ...(folded.some(({ rule }) => rule === 'visual/invisible-text') && {
        severity: 'block',
        harm: 'access',
      }),
      extent: [],
      subject: urlSubject(sheet.path),
      message,
      traced: canTell ? { message, plainCauses: folded.map(({ cause }) => cause) } : undefined,
      weight: weightOf(folded),
      ...listing(folded),
    },
    ...facts.filter((fact) => !follows(fact)),
  ];
}
