import type { PageFacts } from '../model/capture.js';
import { oneLine, truncate } from '../model/text.js';
import { hash } from './hash.js';
import type { LiveOutline } from './outline.js';
import { frameDocument, isShown, queryAll } from './roots.js';

export const isVisible = (selector: string): boolean => queryAll(selector).some(isShown);

function markupHash({ nodes, sources }: LiveOutline): string | undefined {
  let markup = document.documentElement.outerHTML;
  for (const [index, node] of nodes.entries()) {
    const element = sources[index] as Element;
    if (node.boundary)
      markup += element.shadowRoot?.innerHTML ?? frameDocument(element)?.documentElement.outerHTML;
    else if (node.tag === 'iframe' && !node.hiddenBy) return undefined;
  }
  return hash(markup.replaceAll(location.host, ''));
}

export function readPageFacts(outline: LiveOutline, expectedVisible: string[]): PageFacts {
  return {
    title: truncate(oneLine(document.title), 300),
    visible: expectedVisible.filter(isVisible),
    isHtml: document.contentType.includes('html') && location.protocol.startsWith('http'),
    hasPasswordField: isVisible('input[type=password]'),
    markupHash: markupHash(outline),
  };
}

/** A quick look, to decide whether to wait longer. The `load` check judges from the outline. */
export function isBlank(): boolean {
  if (!document.body || document.body.innerText.trim() !== '') return false;
  return (
    !isVisible('img, svg, canvas, video, iframe, object, embed, input, select, textarea, button') &&
    !queryAll('*').some((element) => element.shadowRoot?.textContent?.trim() && isShown(element))
  );
}
