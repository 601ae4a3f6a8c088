import type { BrowserSettings, Engine, Scenario } from '../../model/index.js';
import type { Field } from '../field.js';
import type { BrowserInput, ScenarioInput } from '../input.js';

function readConnect(name: Engine, text: string, field: Field): string {
  const address = /^\w+:\/\//.test(text) ? text : `http://${text}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // The address may hold a password, so the complaint stands at the entry, whose value is not shown.
  if (!url || !/^(http|ws)s?:$/.test(url.protocol))
    field.refuse('has a `connect` that is not a ws or http URL', 'Write it like http://localhost:4444.');
  else if (name === 'webkit' && url.protocol.startsWith('ws'))
    field.refuse(
      'connects to a socket, which WebKit does not support',
      "Give its WebDriver server's http URL.",
    );
  return url?.href ?? address;
}

export function readBrowsers(
  inputs: BrowserInput[] = [{ name: 'chromium' }],
  field: Field,
): BrowserSettings[] {
  const browsers = new Map<Engine, BrowserSettings>();
  for (const [index, { name, executablePath: written, connect: address }] of inputs.entries()) {
    const at = field.at(index, 'executablePath');
    const path = written && at.resolvePath(written);
    const connect = address && readConnect(name, address, field.at(index));
    const earlier = browsers.get(name);
    const [own, other] = [path ?? connect, earlier?.executablePath ?? earlier?.connect];
    if (path && connect) at.refuse('is given together with `connect`', 'Keep only one of them.');
    else if (own && other && own !== other)
      (path ? at : field.at(index)).refuse(
        `is a second executable for ${name}`,
        'Keep one: a run uses each engine once.',
      );
    if (!other) browsers.set(name, { name, executablePath: path, connect });
  }
  return [...browsers.values()];
}

/** A check that is asked for by name must have something to judge. */
export function requireEnginesAndDevices(
  { checks }: Partial<ScenarioInput>,
  { browsers, devices }: Pick<Scenario, 'browsers' | 'devices'>,
  root: Field,
): void {
  const isAsked = (check?: { enabled?: boolean }): boolean => check !== undefined && check.enabled !== false;
  if (isAsked(checks?.browsers) && browsers.length < 2 && !root.at('browsers').refused)
    root
      .at('checks', 'browsers', 'enabled')
      .refuse(
        'turns on the browsers check, which needs two engines',
        'List them under `browsers`, or pass --cross-browser.',
      );
  if (isAsked(checks?.mobile) && devices.length === 0 && !root.at('devices').refused)
    root
      .at('checks', 'mobile', 'enabled')
      .refuse(
        'turns on the mobile check, which needs a device',
        'List some under `devices`, or pass --cross-browser.',
      );
}
