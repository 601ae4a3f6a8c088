// ::before and ::after: icons, badges and ornaments, which have no box that a script can read.
import type { DifferenceOf, Tree } from '../../model/index.js';
import { areaOf, BOTH_SIDES, inflate, nodeAt, styleAt, valueIn } from '../../model/index.js';
import type { Pairing } from '../pairing/pairing.js';
import { isDrawnPseudo } from '../pairing/units.js';
import { PAINT_PROPERTIES } from './box-styles.js';
import type { Evidence } from './evidence.js';

const OWN_PROPERTIES = [...PAINT_PROPERTIES, 'width', 'height'];
const INHERITED_PROPERTIES = ['color', 'font-size', 'font-weight', 'font-family'];
/** A pseudo-element may stand this far outside its owner. */
export const PSEUDO_REACH_PX = 24;

function pseudosOf(tree: Tree): Map<string, number> {
  return new Map(
    tree.nodes.flatMap((node, index) =>
      !node.masked && isDrawnPseudo(tree, index) ? [[`${node.parent}${node.tag}`, index]] : [],
    ),
  );
}

const isOwnValue = (tree: Tree, index: number, property: string): boolean =>
  styleAt(tree, index)[property] !== styleAt(tree, nodeAt(tree, index).parent)[property];

export function pseudoChanges(pairing: Pairing, evidence: Evidence): DifferenceOf<'style'>[] {
  const pseudos = { source: pseudosOf(pairing.source), target: pseudosOf(pairing.target) };
  if (pseudos.source.size + pseudos.target.size === 0) return [];
  return pairing.nests.flatMap((nest) =>
    ['::before', '::after'].flatMap((tag) => {
      const [source, target] = BOTH_SIDES.map((side) =>
        nest[side].map((owner) => pseudos[side].get(`${owner}${tag}`)).find((index) => index !== undefined),
      );
      const [before, after] = [pairing.source.nodes[source ?? -1], pairing.target.nodes[target ?? -1]];
      const [fromOwner, toOwner] = [
        before?.parent ?? nest.source.at(-1),
        after?.parent ?? nest.target.at(-1),
      ];
      if ((!before && !after) || fromOwner === undefined || toOwner === undefined) return [];
      const [from, to] = [nodeAt(pairing.source, fromOwner).box, nodeAt(pairing.target, toOwner).box];
      const values = new Map([['content', [before?.value ?? 'none', after?.value ?? 'none']]]);
      if (source !== undefined && target !== undefined) {
        const own = INHERITED_PROPERTIES.filter(
          (property) =>
            isOwnValue(pairing.source, source, property) || isOwnValue(pairing.target, target, property),
        );
        // Its size may be a share of its owner's.
        const sized = from.width === to.width && from.height === to.height;
        for (const property of [...OWN_PROPERTIES, ...own].filter(
          (name) => sized || !/^(width|height)$/.test(name),
        )) {
          values.set(property, [
            valueIn(styleAt(pairing.source, source), property),
            valueIn(styleAt(pairing.target, target), property),
          ]);
        }
      }
      const changed = [...values].filter(([, [one, other]]) => one !== other);
      const isPictured = evidence.shows('source', fromOwner) && evidence.shows('target', toOwner);
      if (
        changed.length === 0 ||
        (isPictured && evidence.same(inflate(from, PSEUDO_REACH_PX), inflate(to, PSEUDO_REACH_PX)))
      )
        return [];
      return changed.map(([property, [one = '', other = '']]) => ({
        kind: 'style' as const,
        property,
        source,
        target,
        from: one,
        to: other,
        weight: Math.min(areaOf(to), 1000),
      }));
    }),
  );
}
