import { valueOf } from '../model/capture.js';
import type { Check } from './check.js';

/** From this part of the threshold on, the share warns. */
const NEAR = 0.8;

export const visual: Check = {
  name: 'visual',
  needs: ['screenshot', 'outline'],
  needsReference: true,
  rules: {
    'visual/threshold': {
      severity: 'block',
      priority: 'P2',
      summary: 'The changed share of the picture is over the threshold.',
    },
    'visual/near-threshold': {
      severity: 'warn',
      priority: 'P3',
      summary: 'The changed share is at 80 to 100% of the threshold.',
    },
  },
  judge({ target, comparison }, { settings }) {
    const { changedPercent = 0 } = valueOf(comparison?.pixels) ?? {};
    const { thresholdPercent } = settings.visual;
    if (changedPercent === 0 || changedPercent < thresholdPercent * NEAR) return [];
    const over = changedPercent > thresholdPercent;
    const message = `${changedPercent}% of the page looks different, ${over ? 'over' : 'close to'} the threshold of ${thresholdPercent}%`;
    return [
      { rule: over ? 'visual/threshold' : 'visual/near-threshold', cause: target.place.route, message },
    ];
  },
  measure({ comparison }, { settings }) {
    const pixels = valueOf(comparison?.pixels);
    if (!pixels) return {};
    const { diff: _, ...measures } = pixels;
    return { visual: { ...measures, thresholdPercent: settings.visual.thresholdPercent } };
  },
};
