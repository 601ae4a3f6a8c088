// The steps that each template stands for.
import type { FormKind, Locator, Purpose, Step, Template } from '../../model/index.js';
import { onBothSides } from '../../model/index.js';
import { navigationLinks, type SeenPage, wordToSearch } from './template-fit.js';

const MAX_LINKS = 5;
const ITEM = 'uiv test item';
const EDITED_ITEM = 'uiv test item edited';

const snapshot = (name: string, optional?: string): Step => ({ action: 'snapshot', name, optional });

const control = (
  purpose: Purpose,
  near?: string,
): Record<'locator', Record<'source' | 'target', Locator>> => ({
  locator: onBothSides({ by: 'purpose', value: purpose, near }),
});

const shows = (text: string, optional?: string): Step => ({
  action: 'expect',
  text: [text],
  visible: [],
  hidden: [],
  optional,
});

const submit = (kinds: FormKind[], values: Template['values'], mustSucceed?: true): Step => ({
  action: 'submit',
  form: { kinds },
  values,
  mustSucceed,
});

function crud(values: Template['values']): Step[] {
  const item = onBothSides<Locator>({ by: 'text', value: ITEM });
  return [
    submit(['generic'], { '*': ITEM, ...values }, true),
    shows(ITEM),
    snapshot('created'),
    // The controls of a row often show only under the pointer.
    { action: 'hover', locator: item },
    { action: 'click', ...control('edit', ITEM), optional: 'edit' },
    {
      action: 'fill',
      locator: onBothSides({ by: 'value', value: ITEM }),
      text: EDITED_ITEM,
      optional: 'edit',
    },
    { action: 'press', keys: ['Enter'], optional: 'edit' },
    shows(EDITED_ITEM, 'edit'),
    snapshot('edited', 'edit'),
    { action: 'hover', locator: item },
    { action: 'click', ...control('delete', ITEM), optional: 'delete' },
    { action: 'click', ...control('confirm'), optional: 'confirm' },
    { action: 'expect', text: [], visible: [], hidden: [item], optional: 'delete' },
    snapshot('deleted', 'delete'),
  ];
}

/** `start` opens the page, and `page` is what the reference shows there. */
export function templateSteps({ name, values }: Template, start: Step, page: SeenPage): Step[] {
  switch (name) {
    case 'login':
      return 'password' in values
        ? [start, submit(['login'], values, true), snapshot('signed in')]
        : [start, submit(['login'], values), snapshot('refused')];
    case 'navigation':
      return navigationLinks(page)
        .slice(0, MAX_LINKS)
        .flatMap((link): Step[] => [
          start,
          { action: 'click', locator: onBothSides({ by: 'link', value: link }), mustChangePage: true },
          snapshot(link),
        ]);
    case 'search':
      return [start, submit(['search'], { query: wordToSearch(page), ...values }, true), snapshot('results')];
    case 'form':
      return [start, submit(['contact', 'generic', 'signup'], values), snapshot('submitted')];
    case 'crud':
      return [start, ...crud(values)];
    case 'pagination':
      return [
        start,
        { action: 'click', ...control('next'), mustChangePage: true },
        snapshot('next page'),
        { action: 'click', ...control('previous'), mustChangePage: true, optional: 'back' },
        snapshot('previous page', 'back'),
      ];
  }
}
