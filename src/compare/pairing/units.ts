// The things that a visitor perceives, in reading order. Class names, ids and wrappers are no part of them.
import type { Box, Tree } from '../../model/index.js';
import {
  boxAround,
  childrenOf,
  isContent,
  isLinkOrButton,
  isPseudo,
  nodeAt,
  paintsAt,
  TEXT,
} from '../../model/index.js';
import { oneLine } from '../../text/text.js';
import { stablePath } from '../../url/identity.js';

export interface PairingUnit {
  /** A `shape` has no content, but paints, holds an icon, or is a control. */
  kind: 'text' | 'picture' | 'field' | 'shape' | 'mask';
  /** Equal for units that are the same thing. */
  key: string;
  /** One element, or the pieces of one run of text. */
  nodes: [number, ...number[]];
  text: string;
  box: Box;
  /** It is several runs of text, which the other side has as one. */
  joined?: boolean;
}

const FIELD = /^(input|select|textarea|progress|meter)$/;

/** The pseudo-element whose text is an element's icon. */
export const glyphOf = (tree: Tree, owner: number): number | undefined =>
  childrenOf(tree, owner).find((child) => {
    const node = nodeAt(tree, child);
    return isPseudo(node) && /^"\s*[^"\s]/.test(node.value ?? '');
  });

function keyOf(tree: Tree, index: number, kind: PairingUnit['kind']): string {
  const { tag, role, name, url, value, drawing } = nodeAt(tree, index);
  if (kind === 'field') return `field ${role} ${name ?? (role === 'button' ? value : '')}`;
  if (kind === 'picture') return `${tag} ${url ? stablePath(url) : (drawing ?? '')} ${name ?? ''}`;
  const glyph = kind === 'shape' ? tree.nodes[glyphOf(tree, index) ?? -1]?.value : undefined;
  return `${kind} ${role ?? ''} ${name ?? glyph ?? ''}`;
}

/** Whether a pseudo-element draws anything: many only clear floats. */
export const isDrawnPseudo = (tree: Tree, index: number): boolean => {
  const node = nodeAt(tree, index);
  return isPseudo(node) && (!/^"\s*"$/.test(node.value ?? '""') || paintsAt(tree, index));
};

function kindsOf(tree: Tree): (PairingUnit['kind'] | undefined)[] {
  const kinds = Array.from<PairingUnit['kind'] | undefined>({ length: tree.nodes.length });
  const holdsUnit = new Uint8Array(tree.nodes.length);
  const holdsPseudo = new Uint8Array(tree.nodes.length);
  for (let index = tree.nodes.length - 1; index >= 0; index--) {
    const node = nodeAt(tree, index);
    const isShown = !node.hiddenBy && node.box.width > 0 && node.box.height > 0;
    if (node.masked) kinds[index] = isShown && !tree.nodes[node.parent]?.masked ? 'mask' : undefined;
    else if (isPseudo(node)) holdsPseudo[node.parent] ||= Number(isDrawnPseudo(tree, index));
    else if (isContent(node))
      kinds[index] =
        node.tag === TEXT
          ? 'text'
          : !isShown && !node.broken
            ? undefined
            : FIELD.test(node.tag)
              ? 'field'
              : 'picture';
    else if (
      isShown &&
      !holdsUnit[index] &&
      (holdsPseudo[index] || paintsAt(tree, index) || isLinkOrButton(node))
    )
      kinds[index] = 'shape';
    if (node.parent >= 0 && (kinds[index] || holdsUnit[index])) holdsUnit[node.parent] = 1;
  }
  return kinds;
}

export function unitsOf(tree: Tree): PairingUnit[] {
  const units: PairingUnit[] = [];
  const lines = new Map<number | undefined, PairingUnit>();
  for (const [index, kind] of kindsOf(tree).entries()) {
    if (!kind) continue;
    const node = nodeAt(tree, index);
    const line = kind === 'text' ? lines.get(node.line) : undefined;
    if (line) {
      line.nodes.push(index);
      line.text += node.text;
      continue;
    }
    const unit: PairingUnit = {
      kind,
      key: keyOf(tree, index, kind),
      nodes: [index],
      text: node.text ?? '',
      box: node.box,
    };
    units.push(unit);
    if (kind === 'text') lines.set(node.line, unit);
  }
  for (const line of lines.values()) {
    line.text = oneLine(line.text);
    line.key = `text ${line.text}`;
    line.box = boxAround(tree, line.nodes);
  }
  return units;
}

export const squeeze = (text: string): string => text.replace(/\s+/g, '');
