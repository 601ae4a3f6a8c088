// What a page needs to be usable on a phone or a tablet. It runs on the scenario's devices alone.
import type { Fact, Outline, OutlineNode, Style } from '../model/index.js';
import { elementRef, isMobile, nameOf, TEXT, valueOf } from '../model/index.js';
import { listSome, quote } from '../text/text.js';
import type { Check } from './check.js';
import { about, SHRINK, sidewaysScroll } from './layout.js';
import { isAppMarkup } from './load/load-failure.js';
import { ADVICE_FOR } from './shared/advice.js';
import { followsDevice, VIEWPORT_SUBJECT } from './shared/viewport-tag.js';

const TARGET_PX = 44;
const TEXT_PX = 12;
const MAX_FIXED = 3;

const PRESSED =
  /^(link|button|checkbox|radio|switch|tab|menuitem|textbox|searchbox|combobox|slider|spinbutton)$/;

const styleOf = ({ styles }: Outline, node?: OutlineNode): Style => styles[node?.style ?? -1] ?? {};

const isShown = ({ hiddenBy, box }: OutlineNode): boolean => !hiddenBy && box.width > 1 && box.height > 1;

/** The browser gave it its size and font, and a real phone's would give it others. */
const isUnstyled = (node: OutlineNode, style: Style): boolean =>
  /^(input|select|textarea|button)$/.test(node.tag) &&
  (/outset|inset/.test(style['border-top'] ?? '') || style['appearance'] === 'auto') &&
  style['width'] === undefined;

function viewportMeta(content: string | undefined): Fact[] {
  if (followsDevice(content)) return [];
  const fault =
    content === undefined
      ? 'The page has no viewport meta tag'
      : `The viewport meta tag is ${quote(content)}`;
  const message = `${fault}, so a phone does not lay the page out at its own width`;
  return [{ rule: 'mobile/viewport-meta', cause: content ?? '', subject: VIEWPORT_SUBJECT, message }];
}

function touchTargets(outline: Outline): Fact[] {
  const { nodes } = outline;
  const holdsText = new Set(nodes.filter(({ tag }) => tag === TEXT).map(({ parent }) => parent));
  return nodes.flatMap((node, index): Fact[] => {
    if (!PRESSED.test(node.role ?? '') || !isShown(node)) return [];
    const style = styleOf(outline, node);
    const isInline = style['display'] === 'inline';
    if (isInline && holdsText.has(node.parent)) return [];
    // A label takes its field's taps, and an inline link is as tall as its line, whatever picture it holds.
    const [parent, child] = [nodes[node.parent], nodes[index + 1]];
    const boxes = [node, parent?.tag === 'label' && parent, isInline && child?.parent === index && child];
    const [width, height] = (['width', 'height'] as const).map((side) =>
      Math.round(Math.max(...boxes.map((one) => (one ? one.box[side] : 0)))),
    ) as [number, number];
    if (Math.min(width, height) >= TARGET_PX) return [];
    const isHard =
      Math.max(width, height) < TARGET_PX && !(isInline && holdsText.has(index)) && !isUnstyled(node, style);
    return [
      {
        ...about(outline, index),
        rule: 'mobile/touch-target',
        severity: isHard ? undefined : 'info',
        message: `${nameOf(outline, index)} is ${width}x${height}px, smaller than the ${TARGET_PX}x${TARGET_PX}px minimum for a touch target`,
        family: { cause: '', lead: `Touch targets smaller than ${TARGET_PX}x${TARGET_PX}px:` },
      },
    ];
  });
}

function smallText(outline: Outline): Fact[] {
  const owners = new Set(
    outline.nodes.filter(({ tag, masked }) => tag === TEXT && !masked).map(({ parent }) => parent),
  );
  return [...owners].flatMap((index): Fact[] => {
    const node = outline.nodes[index] as OutlineNode;
    const style = styleOf(outline, node);
    const size = Number.parseFloat(style['font-size'] ?? '');
    const isRaised = [node, outline.nodes[node.parent]].some((one) => /^(sub|sup|rt)$/.test(one?.tag ?? ''));
    if (!(size < TEXT_PX) || isRaised || isUnstyled(node, style)) return [];
    return [
      {
        ...about(outline, index),
        rule: 'mobile/small-text',
        message: `${nameOf(outline, index)} has text of ${+size.toFixed(1)}px, smaller than the ${TEXT_PX}px minimum for a phone`,
        family: { cause: '', lead: `Text is smaller than ${TEXT_PX}px in` },
      },
    ];
  });
}

function fixedElements(outline: Outline): Fact[] {
  const isInFixed: boolean[] = [];
  const fixed = outline.nodes.flatMap((node, index) => {
    const stays =
      node.tag !== TEXT && isShown(node) && /fixed|sticky/.test(styleOf(outline, node)['position'] ?? '');
    isInFixed[index] = stays || isInFixed[node.parent] === true;
    // The cells of a table's head are one bar.
    const isLaterCell = /^t[hd]$/.test(node.tag) && index > node.parent + 1;
    return stays && !isInFixed[node.parent] && !isLaterCell ? [index] : [];
  });
  if (fixed.length <= MAX_FIXED) return [];
  return [
    {
      rule: 'mobile/fixed-elements',
      cause: '',
      message: `${fixed.length} elements are fixed or sticky: ${listSome(
        fixed.map((index) => nameOf(outline, index)),
        4,
      )}`,
      elements: fixed.slice(0, 5).map((index) => elementRef(outline, index, 'target')),
    },
  ];
}

export const mobile: Check = {
  name: 'mobile',
  defaults: { harm: 'access', recheck: 'never', advice: ADVICE_FOR.engines },
  needs: ['page', 'layout', 'outline'],
  appliesTo: ({ device }) => device !== undefined,
  rules: {
    'mobile/viewport-meta': {
      needsWholePage: true,
      severity: 'warn',
      priority: 'P2',
      summary: "The page has no viewport meta tag, or one that does not follow the device's width.",
      fix: 'Add <meta name="viewport" content="width=device-width, initial-scale=1"> to the head.',
    },
    'mobile/overflow': {
      needsWholePage: true,
      listedIn: 'layout',
      severity: 'block',
      priority: 'P2',
      summary: 'The page scrolls sideways on a device. On a tablet it warns.',
      fix: SHRINK,
    },
    'mobile/touch-target': {
      severity: 'warn',
      priority: 'P3',
      summary:
        'Touch target is smaller than 44×44px. Info if only one side is, or for a text link or an unstyled control.',
      fix: 'Give it padding, or a `min-width` and `min-height` of 44px.',
    },
    'mobile/small-text': {
      severity: 'warn',
      priority: 'P3',
      summary: 'Text is smaller than 12px.',
      fix: 'Set its `font-size` to 12px or more.',
    },
    'mobile/fixed-elements': {
      severity: 'warn',
      priority: 'P3',
      summary: 'More than three elements are fixed or sticky.',
      fix: 'Let some of them scroll with the page at this width.',
    },
  },
  inspect(capture, { viewport }) {
    const { parts } = capture;
    const [outline, scroll] = [valueOf(parts.outline), valueOf(parts.layout)?.sidewaysScroll];
    if (!outline || !isAppMarkup(capture)) return [];
    const overflow = (scroll ? sidewaysScroll(scroll, outline, viewport) : []).map((fact): Fact => ({
      ...fact,
      rule: 'mobile/overflow',
      severity: isMobile(viewport) ? undefined : 'warn',
    }));
    return [
      ...viewportMeta(valueOf(parts.page)?.viewportMeta),
      ...overflow,
      ...touchTargets(outline),
      ...smallText(outline),
      ...fixedElements(outline),
    ];
  },
};
