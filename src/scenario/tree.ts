// A scenario as a tree in which every value knows where it was written.

/** An offset in the file's text, or the flag that gave the value. */
export type Origin = number | `--${string}`;

interface Located {
  origin: Origin;
  /** How the user would name the value, such as `routes[2].path`. */
  label?: string;
  /** Why the value is refused, where that shows before validation. */
  fault?: ValidationError;
}

export interface ValidationError {
  /** Continues a sentence that starts with the value: "is not a port". */
  complaint: string;
  fix?: string;
}

export interface ScalarNode extends Located {
  kind: 'scalar';
  /** As written, so never with a value from the environment: this is what messages show. */
  text: string;
  quoted: boolean;
  /** A comment such as `#cart` right after the value, which may have been meant as part of it. */
  cutOff?: string;
  fromEnvironment?: boolean;
  value?: string | number | boolean | null;
}

export interface ListNode extends Located {
  kind: 'list';
  items: TreeNode[];
  /** Written in brackets. */
  inline?: boolean;
  /** Whether items were refused and taken out. */
  refused?: boolean;
}

export interface MapNode extends Located {
  kind: 'map';
  entries: Map<string, { keyOrigin: Origin; node: TreeNode }>;
  /** Written in braces. */
  inline?: boolean;
  /** Keys that were refused and taken out, so that their absence is not a second problem. */
  refused?: Set<string>;
}

export type TreeNode = ScalarNode | ListNode | MapNode;
export type Key = string | number;

export const emptyMap = (origin: Origin, label?: string): MapNode => ({
  kind: 'map',
  origin,
  label,
  entries: new Map(),
});

export function childOf(node: TreeNode | undefined, key: Key): TreeNode | undefined {
  if (node?.kind === 'map') return node.entries.get(String(key))?.node;
  return node?.kind === 'list' ? node.items[Number(key)] : undefined;
}

export function dataOf(node: TreeNode): unknown {
  if (node.kind === 'scalar') return node.value;
  if (node.kind === 'list') return node.items.map(dataOf);
  return Object.fromEntries([...node.entries].map(([key, entry]) => [key, dataOf(entry.node)]));
}

/** Takes out, at any depth, the values that `isRefused` picks. */
export function prune(node: TreeNode, isRefused: (node: TreeNode) => boolean): void {
  if (node.kind === 'list') {
    const kept = node.items.filter((item) => !isRefused(item));
    node.refused ||= kept.length < node.items.length;
    node.items = kept;
    for (const item of node.items) prune(item, isRefused);
  } else if (node.kind === 'map') {
    for (const [key, entry] of node.entries) {
      if (isRefused(entry.node)) {
        node.entries.delete(key);
        (node.refused ??= new Set()).add(key);
      } else prune(entry.node, isRefused);
    }
  }
}
