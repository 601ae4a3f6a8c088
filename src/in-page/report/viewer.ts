// The four ways to compare a page's pictures. The styles do the drawing, from `data-view` and `--mix`.

/** The last choice, which the next page to be opened starts with. */
let chosenView = 'three';

function showView(viewer: HTMLElement, view: string): void {
  viewer.dataset.view = view;
  for (const button of viewer.querySelectorAll<HTMLElement>('button[data-view]')) {
    button.setAttribute('aria-pressed', String(button.dataset.view === view));
  }
}

/** Controls are made when a page is opened, which keeps a report of a thousand pages light. */
function addControls(page: Element): void {
  const viewer = page.querySelector<HTMLElement>('.viewer[data-view]');
  const template = document.querySelector<HTMLTemplateElement>('#viewer-controls');
  if (!viewer || !template || viewer.querySelector('.controls')) return;
  viewer.prepend(template.content.cloneNode(true));
  const panels = viewer.querySelector<HTMLElement>('.panels');
  const range = viewer.querySelector<HTMLInputElement>('[type=range]');
  if (!panels || !range) return;
  const showMix = (): void => viewer.style.setProperty('--mix', `${range.value}%`);
  const drag = ({ buttons, clientX }: PointerEvent): void => {
    if (buttons !== 1 || viewer.dataset.view !== 'slider') return;
    const { left, width } = panels.getBoundingClientRect();
    range.valueAsNumber = (100 * (clientX - left)) / width;
    showMix();
  };
  range.addEventListener('input', showMix);
  panels.addEventListener('pointerdown', drag);
  panels.addEventListener('pointermove', drag);
  for (const button of viewer.querySelectorAll<HTMLElement>('button[data-view]')) {
    button.addEventListener('click', () => {
      chosenView = button.dataset.view ?? chosenView;
      showView(viewer, chosenView);
    });
  }
  showView(viewer, chosenView);
}

/** Scrolls an open page's pictures to a row, given as a share of the picture's height. */
export function showInViewer(page: Element, share: number): void {
  addControls(page);
  const stage = page.querySelector('.stage');
  const picture = page.querySelector<HTMLElement>('[data-side=target] img');
  if (stage && picture) stage.scrollTop = share * picture.offsetHeight - stage.clientHeight / 3;
}

export function enableViewers(): void {
  for (const page of document.querySelectorAll('.page[open]')) addControls(page);
  // `toggle` does not bubble.
  document.addEventListener(
    'toggle',
    ({ target }) => {
      if (target instanceof Element && target.matches('.page[open]')) addControls(target);
    },
    { capture: true },
  );
}
