import { readFileSync } from 'node:fs';

function distribution(): string | undefined {
  try {
    const text = readFileSync('/etc/os-release', 'utf8');
    return ['ID', 'VERSION_ID']
      .flatMap((key) => new RegExp(`^${key}="?([^"\n]+)`, 'm').exec(text)?.[1] ?? [])
      .join(' ');
  } catch {
    return undefined;
  }
}

/** Such as `linux-x64 debian 12`. Linux distributions count apart, since they ship other fonts. */
export const systemName = (): string =>
  [`${process.platform}-${process.arch}`, process.platform === 'linux' && distribution()]
    .filter(Boolean)
    .join(' ');
