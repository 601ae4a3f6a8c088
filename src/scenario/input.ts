// Generated from schemas/scenario.schema.json by scripts/generate-input-type.mjs. Do not edit.
// A valid scenario with its shorthands spelled out, before defaults.

export interface ScenarioInput {
  $schema?: string;
  version?: number;
  name?: string;
  source?: AppInput;
  target: AppInput;
  baseline?: string;
  routes?: RouteInput[];
  discover?: DiscoverInput;
  viewports?: ViewportInput[];
  browsers?: BrowserInput[];
  emulate?: EmulateInput;
  network?: NetworkInput;
  api?: ApiInput;
  checks?: ChecksInput;
  rules?: RuleInput[];
  gate?: GateInput;
  timeouts?: TimeoutsInput;
  workers?: number;
  retries?: number;
  report?: ReportInput;
}
export interface AppInput {
  url?: string;
  dir?: string;
  static?: string;
  spa?: boolean;
  framework?:
    | 'next'
    | 'vite'
    | 'cra'
    | 'nuxt'
    | 'angular'
    | 'remix'
    | 'gatsby'
    | 'astro'
    | 'sveltekit'
    | 'express'
    | 'django'
    | 'flask'
    | 'spring'
    | 'rails'
    | 'laravel'
    | 'go';
  install?: boolean;
  build?: string;
  start?: string;
  port?: number;
  env?: {
    [k: string]: string;
  };
  ready?: string;
  reuse?: boolean;
  remote?: boolean;
  insecure?: boolean;
}
export interface RouteInput {
  path: string;
  params?: {
    [k: string]: string[];
  };
  source?: string;
  priority?: 'critical' | 'high' | 'medium' | 'low';
  expect?: ExpectInput;
  protected?: boolean;
  waitFor?: string;
  visual?: RouteVisualInput;
}
export interface ExpectInput {
  status?: number;
  title?: string;
  text?: string[];
  visible?: string[];
}
export interface RouteVisualInput {
  threshold?: string;
  tolerance?: number;
  fullPage?: boolean;
  mask?: string[];
}
export interface DiscoverInput {
  enabled?: boolean;
  from?: ('artifacts' | 'files' | 'router' | 'sitemap' | 'crawl')[];
  artifacts?: string[];
  depth?: number;
  limit?: number;
  samples?: {
    [k: string]: string;
  };
  exclude?: string[];
}
export interface ViewportInput {
  size?: string;
  width?: number;
  height?: number;
}
export interface BrowserInput {
  name: 'chromium';
  executablePath?: string;
}
export interface EmulateInput {
  colorScheme?: 'light' | 'dark';
  locale?: string;
  timezone?: string;
  clock?: string;
}
export interface NetworkInput {
  thirdParty?: 'allow' | 'block';
  block?: string[];
  mock?: MockInput[];
}
export interface MockInput {
  url: string;
  method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';
  status?: number;
  headers?: {
    [k: string]: string;
  };
  json?: unknown;
  body?: string;
}
export interface ApiInput {
  openapi?: string;
  basePath?: string;
  requests?: RequestInput[];
  writes?: boolean;
  exclude?: string[];
}
export interface RequestInput {
  request: string;
  headers?: {
    [k: string]: string;
  };
  json?: unknown;
  body?: string;
  expect?: RequestExpectInput;
  covers?: string[];
}
export interface RequestExpectInput {
  status?: string[];
  schema?: unknown;
  within?: string;
}
export interface ChecksInput {
  load?: CheckInput;
  console?: CheckInput;
  network?: CheckInput;
  layout?: CheckInput;
  a11y?: A11YInput;
  visual?: VisualInput;
  content?: ContentInput;
  links?: CheckInput;
  forms?: CheckInput;
  requests?: RequestsInput;
  state?: CheckInput;
  smoke?: CheckInput;
  api?: CheckInput;
  security?: CheckInput;
}
export interface CheckInput {
  enabled?: boolean;
}
export interface A11YInput {
  enabled?: boolean;
  level?: 'A' | 'AA' | 'AAA';
  bestPractices?: boolean;
  minScore?: number;
  skipRules?: string[];
  exclude?: string[];
}
export interface VisualInput {
  enabled?: boolean;
  threshold?: string;
  tolerance?: number;
  fullPage?: boolean;
  mask?: string[];
}
export interface ContentInput {
  enabled?: boolean;
  text?: 'exact' | 'loose';
}
export interface RequestsInput {
  enabled?: boolean;
  match?: 'relaxed' | 'strict';
  include?: string[];
  exclude?: string[];
}
export interface RuleInput {
  rule: string;
  route?: string[];
  browser?: 'chromium' | 'firefox' | 'webkit';
  match?: string;
  severity?: 'block' | 'warn' | 'info';
  ignore?: string;
}
export interface GateInput {
  failOn?: 'block' | 'warn';
  only?: 'new' | 'all';
  minPassRate?: string;
}
export interface TimeoutsInput {
  start?: string;
  navigation?: string;
  step?: string;
  job?: string;
  run?: string;
}
export interface ReportInput {
  dir?: string;
  formats?: ('html' | 'markdown' | 'json' | 'junit' | 'sarif' | 'findings')[];
  templates?: string;
}
