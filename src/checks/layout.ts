import type { Fact, LayoutFaults, Outline, Viewport } from '../model/index.js';
import { elementRef, isMobile, nameOf, valueOf } from '../model/index.js';
import { listSome } from '../text/text.js';
import type { Check } from './check.js';
import { isAppMarkup } from './load/load-failure.js';

export function sidewaysScroll(
  scroll: NonNullable<LayoutFaults['sidewaysScroll']>,
  outline: Outline,
  viewport: Viewport,
): Fact[] {
  const rule = isMobile(viewport) ? 'layout/sideways-scroll' : 'layout/sideways-scroll-desktop';
  const lead = `The page scrolls sideways at ${scroll.viewportWidth}px`;
  const details = { pageWidth: scroll.pageWidth, viewportWidth: scroll.viewportWidth };
  if (scroll.nodes.length === 0)
    return [{ rule, cause: '', message: `${lead}: it is ${scroll.pageWidth}px wide`, details }];
  return scroll.nodes.map((node) => {
    const name = nameOf(outline, node);
    const { x = 0, width = 0 } = outline.nodes[node]?.box ?? {};
    const excess = Math.round(Math.max(x + width - scroll.viewportWidth, -x));
    const what =
      excess > 0
        ? `${name} is ${Math.round(width)}px wide and sticks out by ${excess}px`
        : `the text of ${name} makes it ${scroll.pageWidth}px wide`;
    return {
      ...about(outline, node),
      rule,
      message: `${lead}: ${what}`,
      details,
      family: { cause: outline.nodes[node]?.tag ?? '', lead: `${lead}, because of` },
    };
  });
}

export const about = (
  outline: Outline,
  node: number,
): Pick<Fact, 'node' | 'cause' | 'identity' | 'elements'> => ({
  node,
  cause: nameOf(outline, node),
  identity: '',
  elements: [elementRef(outline, node, 'target')],
});

export const SHRINK = 'Let the element shrink or wrap, or give it a container with `overflow-x: auto`.';

export const layout: Check = {
  name: 'layout',
  defaults: { harm: 'access', recheck: 'never', advice: 'Repair the layout' },
  needs: ['layout', 'outline'],
  rules: {
    'layout/sideways-scroll': {
      needsWholePage: true,
      listedIn: 'layout',
      severity: 'block',
      priority: 'P2',
      summary: 'The page scrolls sideways at a mobile width.',
      fix: SHRINK,
    },
    'layout/sideways-scroll-desktop': {
      needsWholePage: true,
      listedIn: 'layout',
      severity: 'info',
      priority: 'P3',
      summary: 'The page scrolls sideways at a width of 768px or more.',
      fix: SHRINK,
    },
    'layout/cut-off': {
      severity: 'warn',
      priority: 'P2',
      summary: 'A box with hidden overflow cuts through text.',
      fix: 'Let the box grow, or end the text with an ellipsis.',
    },
    'layout/covered': {
      harm: 'broken',
      severity: 'warn',
      priority: 'P2',
      summary: 'Another element takes every click on a control.',
      fix: 'Move the covering element, or give it `pointer-events: none`.',
    },
    'layout/overlap': {
      severity: 'warn',
      priority: 'P2',
      summary: 'Two texts are drawn over each other.',
      fix: 'Look for a fixed height, a negative margin or an absolute position on either element.',
    },
  },
  inspect(capture, { viewport, settings }) {
    const { parts } = capture;
    const faults = valueOf(parts.layout);
    const outline = valueOf(parts.outline);
    if (!faults || !outline || !isAppMarkup(capture)) return [];
    const name = (node: number): string => nameOf(outline, node);
    const coveredBy = (cover: number): string[] =>
      faults.covered.filter(({ by }) => by === cover).map(({ node }) => name(node));
    const mobileTells = capture.place.device !== undefined && settings.enabled.includes('mobile');
    return [
      ...(faults.sidewaysScroll && !mobileTells
        ? sidewaysScroll(faults.sidewaysScroll, outline, viewport)
        : []),
      ...faults.cutOff.map(({ node, by, pixels }): Fact => ({
        ...about(outline, node),
        rule: 'layout/cut-off',
        message: `${name(node)} is cut off by ${pixels}px: ${by === node ? 'it' : name(by)} has overflow: hidden`,
        family: { cause: '', lead: 'Text is cut off in' },
      })),
      ...faults.covered.map(({ node, by }): Fact => ({
        ...about(outline, node),
        rule: 'layout/covered',
        cause: name(by),
        message: `${name(by)} covers ${listSome(coveredBy(by))}, which cannot be clicked`,
      })),
      ...faults.overlapping.map(({ node, by }): Fact => ({
        ...about(outline, node),
        rule: 'layout/overlap',
        message: `The text of ${name(node)} and ${name(by)} overlaps`,
        family: { cause: '', lead: 'Text overlaps other text in' },
      })),
    ];
  },
};
