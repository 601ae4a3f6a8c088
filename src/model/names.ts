// Generated from the scenario's schema and src/checks/ by scripts/generate-input-type.mjs. Do not edit.
export const CHECK_NAMES = [
  'load',
  'console',
  'network',
  'layout',
  'a11y',
  'visual',
  'content',
  'links',
  'forms',
  'requests',
  'state',
  'headers',
  'pointer',
  'keyboard',
  'media',
  'explore',
  'flow',
  'perf',
  'browsers',
  'mobile',
  'smoke',
  'api',
  'security',
] as const;
export type CheckName = (typeof CHECK_NAMES)[number];

export type RuleId =
  | `${CheckName}/not-run`
  | `a11y/${string}`
  | `api/${'5xx' | 'accepts-invalid' | 'expect' | 'field-added' | 'no-answer' | 'shape' | 'shape-changed' | 'slow' | 'status' | 'status-changed' | 'timeout' | 'value-changed'}`
  | `browsers/${'errors' | 'layout' | 'pixels' | 'render-time' | 'status'}`
  | `console/${'deprecation' | 'error' | 'third-party' | 'uncaught' | 'unhandled-rejection'}`
  | `content/${'canonical' | 'description' | 'disabled' | 'download' | 'focus' | 'gained' | 'heading' | 'hreflang' | 'icon' | 'lang' | 'link' | 'more' | 'name' | 'navigation' | 'noindex' | 'passing-error' | 'rewritten' | 'role' | 'scroll' | 'sharing' | 'structured-data' | 'text' | 'title' | 'turns-blank' | 'value' | 'viewport'}`
  | `explore/${'no-effect' | 'other-effect'}`
  | `flow/${'login-failed' | 'other-route' | 'step-failed' | 'unfinished'}`
  | `forms/${'action' | 'choices' | 'constraint' | 'field-lost' | 'field-renamed' | 'hint' | 'method' | 'not-accepted' | 'outcome' | 'payload' | 'state' | 'type'}`
  | `headers/${'caching' | 'redirect-query' | 'redirect-status' | 'robots' | 'security'}`
  | `infra/${'browser' | 'discovery' | 'flow' | 'internal' | 'interrupted' | 'no-app' | 'no-baseline' | 'no-change' | 'no-check' | 'no-reference' | 'no-routes' | 'not-reached' | 'pass-rate' | 'start' | 'time-limit' | 'undone' | 'unused-mask' | 'unused-rule'}`
  | `keyboard/${'aria-state' | 'focus-lost' | 'focus-style' | 'hidden-stop' | 'new-stop' | 'order' | 'trap' | 'unreachable'}`
  | `layout/${'covered' | 'cut-off' | 'overlap' | 'sideways-scroll' | 'sideways-scroll-desktop'}`
  | `links/${'broken' | 'fragment' | 'redirect'}`
  | `load/${'blank' | 'dialog' | 'error-page' | 'expect' | 'limit' | 'login' | 'masked' | 'navigation-failed' | 'new-page' | 'no-reference' | 'other-route' | 'redirect' | 'same-app' | 'same-page' | 'server-error' | 'slow' | 'soft-404' | 'source-file' | 'status' | 'still-loading' | 'story-error' | 'story-lost' | 'wall'}`
  | `media/${'dark' | 'print' | 'sticky' | 'width'}`
  | `mobile/${'fixed-elements' | 'overflow' | 'small-text' | 'touch-target' | 'viewport-meta'}`
  | `network/${'404' | '4xx' | '5xx' | 'failed' | 'not-replayed'}`
  | `perf/${'budget' | 'dev-server' | 'failed-run' | 'improvement' | 'lighthouse-failed' | 'lighthouse-score' | 'regression'}`
  | `pointer/${'cursor' | 'hover' | 'pressed' | 'tooltip'}`
  | `requests/${'extra' | 'method' | 'missing' | 'payload' | 'repeated' | 'response' | 'status'}`
  | `security/${'no-login' | 'open-redirect'}`
  | `smoke/${'no-content' | 'no-title'}`
  | `state/${'cookie-flag' | 'key-added' | 'key-lost'}`
  | `visual/${'colour' | 'extra' | 'font' | 'font-rendering' | 'image' | 'invisible-text' | 'layout-shift' | 'missing' | 'more' | 'near-threshold' | 'noise' | 'pixels' | 'size' | 'style' | 'style-sheet' | 'text' | 'threshold'}`;
