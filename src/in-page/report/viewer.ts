// The ways to compare pictures: four for a page, four for a card's crops. The styles draw them, from `data-view` and `--mix`.
import { chosen, remember } from './address.js';
import { all, isNarrow, on, one } from './dom.js';

const PAGE_VIEWS = ['three', 'side', 'overlay', 'slider'];
/** The source and the target take one place, so that switching between them makes a change flicker. */
const CROP_VIEWS = ['both', 'source', 'target', 'overlay'];

const after = (views: string[], view = views[0] ?? ''): string =>
  views[(views.indexOf(view) + 1) % views.length] ?? '';

/** The last choice, which the next page to be opened starts with. A phone has room for one picture. */
let chosenView = PAGE_VIEWS.find((view) => view === chosen('view')) ?? (isNarrow() ? 'slider' : 'three');

/** Keeps the outlined element in sight, or else the row that was in the middle. */
function showView(viewer: HTMLElement, view: string): void {
  const stage = one('.stage', viewer);
  const middle = stage?.scrollTop ? (stage.scrollTop + stage.clientHeight / 2) / stage.scrollHeight : 0;
  viewer.dataset.view = view;
  for (const button of all('button[data-view]', viewer))
    button.ariaPressed = String(button.dataset.view === view);
  if (stage && middle) stage.scrollTop = middle * stage.scrollHeight - stage.clientHeight / 2;
  showFocus(viewer);
}

function showFocus(viewer: HTMLElement): void {
  const [stage, mark] = [one('.stage', viewer), all('.mark.focus', viewer).at(-1)];
  if (!stage || !mark) return;
  const [frame, box] = [stage.getBoundingClientRect(), mark.getBoundingClientRect()];
  stage.scrollTop += box.top - frame.top - Math.max((frame.height - box.height) / 2, frame.height / 8);
}

function chooseView(viewer: HTMLElement, view: string): void {
  chosenView = view;
  remember({ view });
  showView(viewer, view);
}

/** Controls are made when a page is opened, which keeps a report of a thousand pages light. */
function addControls(page: Element): void {
  const [viewer, template] = [one('.viewer[data-view]', page), one<HTMLTemplateElement>('#viewer-controls')];
  if (!viewer || !template || one('.controls', viewer)) return;
  viewer.prepend(template.content.cloneNode(true));
  showView(viewer, chosenView);
}

function setMix(viewer: HTMLElement, percent?: number): void {
  const range = one<HTMLInputElement>('[type=range]', viewer);
  if (!range) return;
  if (percent !== undefined) range.valueAsNumber = percent;
  viewer.style.setProperty('--mix', `${range.value}%`);
}

/** Outlines on an open page what a card's crops show, and gives its viewer. */
export function showInViewer(page: Element, crop: HTMLElement): HTMLElement | null {
  addControls(page);
  const viewer = one('.viewer', page);
  if (!viewer) return null;
  for (const old of all('.mark.focus', viewer)) old.remove();
  for (const { dataset, parentElement } of all('.crop[data-focus]', crop.closest('.crops') ?? crop)) {
    const mark = Object.assign(document.createElement('i'), { className: 'mark focus' });
    mark.style.cssText = dataset.focus ?? '';
    one(`[data-side=${parentElement?.dataset.side}] .shot`, viewer)?.append(mark);
  }
  showFocus(viewer);
  return viewer;
}

export function nextView(item: Element | undefined): void {
  const viewer = item && one('.viewer[data-view]', item);
  if (viewer) return chooseView(viewer, after(PAGE_VIEWS, viewer.dataset.view));
  const { dataset } = document.documentElement;
  dataset.crops = after(CROP_VIEWS, dataset.crops);
}

export const prepareViewers = (): void => all('.page[open]').forEach(addControls);

export function enableViewers(): void {
  on('toggle', '.page[open]', addControls);
  on('click', '.viewer', (viewer, { target }) => {
    const view = target instanceof HTMLButtonElement && target.dataset.view;
    if (view) chooseView(viewer, view);
  });
  on('input', '.viewer', (viewer) => setMix(viewer));
  for (const type of ['pointerdown', 'pointermove'] as const)
    on(type, '.viewer[data-view=slider] .panels', (panels, { buttons, clientX }) => {
      const viewer = buttons === 1 && panels.closest<HTMLElement>('.viewer');
      if (!viewer) return;
      const { left, width } = panels.getBoundingClientRect();
      setMix(viewer, (100 * (clientX - left)) / width);
    });
}
