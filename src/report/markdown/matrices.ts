import { truncate } from '../../text/text.js';
import { describeDeductions, type MatrixRow } from '../shared/matrices.js';
import { ICONS } from './icons.js';

export const matrixRow = ({ route, as, cells, consistency }: MatrixRow): object => ({
  route: truncate(as === undefined ? route : `${route} (as ${as})`, 100),
  cells: cells.map((cell) => (cell ? `${ICONS[cell.tone]} ${cell.label}` : '')),
  score: consistency?.score,
  deductions: consistency && describeDeductions(consistency),
  likelyCause: consistency?.likelyCause,
});
