// Tells the apps on which uiv, by itself, only reads.
import type { Side } from '../model/index.js';
import { isLocalHost } from '../url/url.js';
import type { AppsContext } from './context.js';

/** `remote` on a local address means a tunnel, unless the other app is why it is there. */
export function isRemote({ apps, scenario }: AppsContext, side: Side): boolean {
  const isFar = (each: Side): boolean => {
    const app = apps[each];
    return app !== undefined && !isLocalHost(new URL(app.info.url).hostname);
  };
  if (isFar(side)) return true;
  return (
    apps[side]?.info.kind === 'external' &&
    scenario[side]?.remote === true &&
    !isFar('source') &&
    !isFar('target')
  );
}

export const hasRemoteApp = (run: AppsContext): boolean => isRemote(run, 'target') || isRemote(run, 'source');
