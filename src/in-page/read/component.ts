// Names an element by what its author wrote, where its classes are generated. Only development builds tell the component.
import { isGeneratedClass, stableClass } from '../../text/generated-names.js';

interface Named {
  displayName?: string;
  name?: string;
}

interface Fiber {
  /** A function or class, or what `forwardRef` and `memo` return. */
  type?: Named & { render?: Named; type?: Named };
  /** The component whose code made this one. A server component is only a name. */
  _debugOwner?: (Fiber & Named) | null;
}

interface VueOptions {
  __file?: string;
}

interface Rendered extends Element {
  __vueParentComponent?: { type: VueOptions & Named & { __name?: string } };
  __vue__?: { $options: VueOptions };
  __svelte_meta?: { loc?: { file?: string } };
}

const MAX_OWNERS = 20;

const isComponentName = (name: unknown): name is string =>
  typeof name === 'string' && /^[A-Z]\w{1,59}$/.test(name);

/** Libraries wrap their components in `forwardRef`, so the first plain one is most likely the app's own. */
function reactComponent(element: Element): string | undefined {
  const key = Object.keys(element).find((name) => /^__react(Fiber|InternalInstance)\$/.test(name));
  let owner = key === undefined ? undefined : (Reflect.get(element, key) as Fiber | null)?._debugOwner;
  let wrapped: string | undefined;
  for (let depth = 0; owner && depth < MAX_OWNERS; depth++, owner = owner._debugOwner) {
    const { type } = owner;
    const inner = type?.render ?? type?.type ?? type ?? owner;
    const name = type?.displayName ?? inner.displayName ?? inner.name;
    if (!isComponentName(name)) continue;
    if (!type?.render) return name;
    wrapped ??= name;
  }
  return wrapped;
}

const nameOfFile = (file: string | undefined): string | undefined => /(\w+)\.\w+$/.exec(file ?? '')?.[1];

function vueComponent(element: Rendered | null): string | undefined {
  const type = element?.__vueParentComponent?.type;
  if (type) return type.__name ?? type.name ?? nameOfFile(type.__file);
  // Vue 2 marks only a component's root.
  while (element && !element.__vue__) element = element.parentElement;
  return nameOfFile(element?.__vue__?.$options.__file);
}

export function componentOf(element: Element): string | undefined {
  const name =
    reactComponent(element) ??
    nameOfFile((element as Rendered).__svelte_meta?.loc?.file) ??
    vueComponent(element);
  return typeof name === 'string' ? /^\w{1,60}$/.exec(name)?.[0] : undefined;
}

/** For a generated class on this element or an ancestor: `.MuiButton-root`, `#menu` or `<Sidebar>`. */
export function nameOfClass(source: Node | undefined, generated: string): string | undefined {
  const start = source?.nodeType === 1 ? (source as Element) : source?.parentElement;
  const element = start?.closest(`.${CSS.escape(generated)}`);
  if (!element) return undefined;
  const names = [...element.classList];
  const written = names.filter((name) => !isGeneratedClass(name));
  // Component libraries put the classes of a base component first.
  const name =
    written.findLast((one) => one.endsWith('-root')) ?? written[0] ?? names.map(stableClass).find(Boolean);
  const component = componentOf(element);
  if (name) return `.${name}`;
  return component ? `<${component}>` : element.localName;
}
