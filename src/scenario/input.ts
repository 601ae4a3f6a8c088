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
  devices?: ('iphone-14-pro' | 'iphone-se' | 'pixel-7' | 'galaxy-s23' | 'ipad-pro' | 'ipad-mini')[];
  emulate?: EmulateInput;
  network?: NetworkInput;
  auth?: {
    [k: string]: UserInput;
  };
  as?: string;
  flows?: {
    [k: string]: FlowInput;
  };
  api?: ApiInput;
  checks?: ChecksInput;
  budgets?: BudgetsInput;
  rules?: RuleInput[];
  gate?: GateInput;
  timeouts?: TimeoutsInput;
  workers?: number;
  retries?: number;
  report?: ReportInput;
}
export interface AppInput {
  url?: string;
  git?: string;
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
  as?: string;
  expect?: ExpectInput;
  protected?: boolean;
  budgets?: BudgetsInput;
  waitFor?: string;
  visual?: RouteVisualInput;
}
export interface ExpectInput {
  status?: number;
  title?: string;
  text?: string[];
  visible?: string[];
}
export interface BudgetsInput {
  lcp?: TimeBudgetInput;
  cls?: NumberBudgetInput;
  inp?: TimeBudgetInput;
  fcp?: TimeBudgetInput;
  ttfb?: TimeBudgetInput;
  load?: TimeBudgetInput;
  js?: SizeBudgetInput;
  css?: SizeBudgetInput;
  transfer?: SizeBudgetInput;
  requests?: NumberBudgetInput;
}
export interface TimeBudgetInput {
  enabled?: boolean;
  max?: string;
  regress?: string;
}
export interface NumberBudgetInput {
  enabled?: boolean;
  max?: string;
  regress?: string;
}
export interface SizeBudgetInput {
  enabled?: boolean;
  max?: string;
  regress?: string;
}
export interface RouteVisualInput {
  threshold?: string;
  tolerance?: number;
  fullPage?: boolean;
  mask?: string[];
}
export interface DiscoverInput {
  enabled?: boolean;
  from?: ('storybook' | 'artifacts' | 'files' | 'router' | 'sitemap' | 'crawl')[];
  artifacts?: string[];
  depth?: number;
  limit?: number;
  as?: string;
  samples?: {
    [k: string]: string;
  };
  exclude?: string[];
  flows?: ('login' | 'navigation' | 'search' | 'form' | 'crud' | 'pagination')[];
}
export interface ViewportInput {
  size?: string;
  width?: number;
  height?: number;
}
export interface BrowserInput {
  name: 'chromium' | 'firefox' | 'webkit';
  executablePath?: string;
  connect?: string;
}
export interface EmulateInput {
  colorScheme?: ('light' | 'dark')[];
  locale?: string[];
  timezone?: string;
  clock?: string;
  seed?: boolean;
}
export interface NetworkInput {
  thirdParty?: 'allow' | 'block';
  block?: string[];
  replay?: string;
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
  file?: string;
}
export interface UserInput {
  steps?: StepInput[];
  cookies?: {
    [k: string]: string;
  };
  headers?: {
    [k: string]: string;
  };
  basic?: BasicInput;
  storageState?: string;
  localStorage?: {
    [k: string]: string;
  };
  sessionStorage?: {
    [k: string]: string;
  };
}
export interface StepInput {
  goto?: SidedPathInput;
  go?: 'back' | 'forward' | 'reload';
  click?: LocatorInput;
  dblclick?: LocatorInput;
  hover?: LocatorInput;
  check?: LocatorInput;
  uncheck?: LocatorInput;
  scroll?: LocatorInput;
  waitFor?: LocatorInput;
  press?: string;
  pause?: string;
  fill?: LocatorInput;
  select?: LocatorInput;
  upload?: LocatorInput;
  focus?: LocatorInput;
  drag?: LocatorInput;
  to?: LocatorInput;
  of?: LocatorInput;
  dialog?: DialogInput;
  script?: string;
  at?: ClickAtInput;
  with?: string[];
  expect?: StepExpectInput;
  snapshot?: string;
}
export interface SidedPathInput {
  path?: string;
  source?: string;
  target?: string;
}
export interface LocatorInput {
  css?: string;
  text?: string;
  label?: string;
  placeholder?: string;
  testid?: string;
  button?: string;
  link?: string;
  heading?: string;
  textbox?: string;
  searchbox?: string;
  checkbox?: string;
  radio?: string;
  switch?: string;
  combobox?: string;
  listbox?: string;
  option?: string;
  slider?: string;
  spinbutton?: string;
  tab?: string;
  tabpanel?: string;
  menu?: string;
  menuitem?: string;
  treeitem?: string;
  dialog?: string;
  alert?: string;
  status?: string;
  img?: string;
  list?: string;
  listitem?: string;
  table?: string;
  row?: string;
  cell?: string;
  columnheader?: string;
  navigation?: string;
  region?: string;
  form?: string;
  alertdialog?: string;
  application?: string;
  article?: string;
  banner?: string;
  blockquote?: string;
  caption?: string;
  code?: string;
  comment?: string;
  complementary?: string;
  contentinfo?: string;
  definition?: string;
  deletion?: string;
  directory?: string;
  document?: string;
  emphasis?: string;
  feed?: string;
  figure?: string;
  generic?: string;
  grid?: string;
  gridcell?: string;
  group?: string;
  image?: string;
  insertion?: string;
  log?: string;
  main?: string;
  mark?: string;
  marquee?: string;
  math?: string;
  menubar?: string;
  menuitemcheckbox?: string;
  menuitemradio?: string;
  meter?: string;
  note?: string;
  paragraph?: string;
  progressbar?: string;
  radiogroup?: string;
  rowgroup?: string;
  rowheader?: string;
  scrollbar?: string;
  search?: string;
  separator?: string;
  strong?: string;
  subscript?: string;
  suggestion?: string;
  superscript?: string;
  tablist?: string;
  term?: string;
  time?: string;
  timer?: string;
  toolbar?: string;
  tooltip?: string;
  tree?: string;
  treegrid?: string;
  role?:
    | 'alert'
    | 'alertdialog'
    | 'application'
    | 'article'
    | 'banner'
    | 'blockquote'
    | 'button'
    | 'caption'
    | 'cell'
    | 'checkbox'
    | 'code'
    | 'columnheader'
    | 'combobox'
    | 'comment'
    | 'complementary'
    | 'contentinfo'
    | 'definition'
    | 'deletion'
    | 'dialog'
    | 'directory'
    | 'document'
    | 'emphasis'
    | 'feed'
    | 'figure'
    | 'form'
    | 'generic'
    | 'grid'
    | 'gridcell'
    | 'group'
    | 'heading'
    | 'image'
    | 'img'
    | 'insertion'
    | 'link'
    | 'list'
    | 'listbox'
    | 'listitem'
    | 'log'
    | 'main'
    | 'mark'
    | 'marquee'
    | 'math'
    | 'menu'
    | 'menubar'
    | 'menuitem'
    | 'menuitemcheckbox'
    | 'menuitemradio'
    | 'meter'
    | 'navigation'
    | 'note'
    | 'option'
    | 'paragraph'
    | 'progressbar'
    | 'radio'
    | 'radiogroup'
    | 'region'
    | 'row'
    | 'rowgroup'
    | 'rowheader'
    | 'scrollbar'
    | 'search'
    | 'searchbox'
    | 'separator'
    | 'slider'
    | 'spinbutton'
    | 'status'
    | 'strong'
    | 'subscript'
    | 'suggestion'
    | 'superscript'
    | 'switch'
    | 'tab'
    | 'table'
    | 'tablist'
    | 'tabpanel'
    | 'term'
    | 'textbox'
    | 'time'
    | 'timer'
    | 'toolbar'
    | 'tooltip'
    | 'tree'
    | 'treegrid'
    | 'treeitem';
  nth?: number;
  near?: string;
  at?: ClickAtInput;
  source?: OneLocatorInput;
  target?: OneLocatorInput;
}
export interface ClickAtInput {
  x?: number;
  y?: number;
  position?: number[];
  side?: 'outside';
}
export interface OneLocatorInput {
  css?: string;
  text?: string;
  label?: string;
  placeholder?: string;
  testid?: string;
  button?: string;
  link?: string;
  heading?: string;
  textbox?: string;
  searchbox?: string;
  checkbox?: string;
  radio?: string;
  switch?: string;
  combobox?: string;
  listbox?: string;
  option?: string;
  slider?: string;
  spinbutton?: string;
  tab?: string;
  tabpanel?: string;
  menu?: string;
  menuitem?: string;
  treeitem?: string;
  dialog?: string;
  alert?: string;
  status?: string;
  img?: string;
  list?: string;
  listitem?: string;
  table?: string;
  row?: string;
  cell?: string;
  columnheader?: string;
  navigation?: string;
  region?: string;
  form?: string;
  alertdialog?: string;
  application?: string;
  article?: string;
  banner?: string;
  blockquote?: string;
  caption?: string;
  code?: string;
  comment?: string;
  complementary?: string;
  contentinfo?: string;
  definition?: string;
  deletion?: string;
  directory?: string;
  document?: string;
  emphasis?: string;
  feed?: string;
  figure?: string;
  generic?: string;
  grid?: string;
  gridcell?: string;
  group?: string;
  image?: string;
  insertion?: string;
  log?: string;
  main?: string;
  mark?: string;
  marquee?: string;
  math?: string;
  menubar?: string;
  menuitemcheckbox?: string;
  menuitemradio?: string;
  meter?: string;
  note?: string;
  paragraph?: string;
  progressbar?: string;
  radiogroup?: string;
  rowgroup?: string;
  rowheader?: string;
  scrollbar?: string;
  search?: string;
  separator?: string;
  strong?: string;
  subscript?: string;
  suggestion?: string;
  superscript?: string;
  tablist?: string;
  term?: string;
  time?: string;
  timer?: string;
  toolbar?: string;
  tooltip?: string;
  tree?: string;
  treegrid?: string;
  role?:
    | 'alert'
    | 'alertdialog'
    | 'application'
    | 'article'
    | 'banner'
    | 'blockquote'
    | 'button'
    | 'caption'
    | 'cell'
    | 'checkbox'
    | 'code'
    | 'columnheader'
    | 'combobox'
    | 'comment'
    | 'complementary'
    | 'contentinfo'
    | 'definition'
    | 'deletion'
    | 'dialog'
    | 'directory'
    | 'document'
    | 'emphasis'
    | 'feed'
    | 'figure'
    | 'form'
    | 'generic'
    | 'grid'
    | 'gridcell'
    | 'group'
    | 'heading'
    | 'image'
    | 'img'
    | 'insertion'
    | 'link'
    | 'list'
    | 'listbox'
    | 'listitem'
    | 'log'
    | 'main'
    | 'mark'
    | 'marquee'
    | 'math'
    | 'menu'
    | 'menubar'
    | 'menuitem'
    | 'menuitemcheckbox'
    | 'menuitemradio'
    | 'meter'
    | 'navigation'
    | 'note'
    | 'option'
    | 'paragraph'
    | 'progressbar'
    | 'radio'
    | 'radiogroup'
    | 'region'
    | 'row'
    | 'rowgroup'
    | 'rowheader'
    | 'scrollbar'
    | 'search'
    | 'searchbox'
    | 'separator'
    | 'slider'
    | 'spinbutton'
    | 'status'
    | 'strong'
    | 'subscript'
    | 'suggestion'
    | 'superscript'
    | 'switch'
    | 'tab'
    | 'table'
    | 'tablist'
    | 'tabpanel'
    | 'term'
    | 'textbox'
    | 'time'
    | 'timer'
    | 'toolbar'
    | 'tooltip'
    | 'tree'
    | 'treegrid'
    | 'treeitem';
  nth?: number;
  near?: string;
}
export interface DialogInput {
  answer?: 'accept' | 'dismiss';
  text?: string;
}
export interface StepExpectInput {
  url?: SidedPathInput;
  title?: string;
  text?: string[];
  visible?: LocatorInput[];
  value?: string;
  count?: number;
  checked?: LocatorInput[];
  focused?: LocatorInput[];
  of?: LocatorInput;
  download?: string;
  hidden?: LocatorInput[];
}
export interface BasicInput {
  login?: string;
  username?: string;
  password?: string;
}
export interface FlowInput {
  steps?: StepInput[];
  template?: 'login' | 'navigation' | 'search' | 'form' | 'crud' | 'pagination';
  path?: string;
  values?: {
    [k: string]: string;
  };
  as?: string;
  covers?: string[];
  viewports?: ViewportInput[];
  repeatable?: boolean;
  mask?: string[];
  mock?: MockInput[];
  visual?: RouteVisualInput;
}
export interface ApiInput {
  openapi?: string;
  basePath?: string;
  requests?: RequestInput[];
  as?: string;
  compare?: 'shape' | 'values';
  ignore?: string[];
  writes?: boolean;
  exclude?: string[];
}
export interface RequestInput {
  request: string;
  as?: string;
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
  forms?: FormsInput;
  requests?: RequestsInput;
  state?: CheckInput;
  headers?: CheckInput;
  pointer?: CheckInput;
  keyboard?: CheckInput;
  media?: CheckInput;
  explore?: ExploreInput;
  flow?: CheckInput;
  perf?: PerfInput;
  browsers?: CheckInput;
  mobile?: CheckInput;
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
export interface FormsInput {
  enabled?: boolean;
  submit?: boolean;
  values?: {
    [k: string]: string;
  };
}
export interface RequestsInput {
  enabled?: boolean;
  match?: 'relaxed' | 'strict';
  include?: string[];
  exclude?: string[];
}
export interface ExploreInput {
  enabled?: boolean;
  depth?: number;
  limit?: number;
  include?: string[];
  exclude?: string[];
  writes?: boolean;
}
export interface PerfInput {
  enabled?: boolean;
  runs?: number;
  routes?: string[];
  lighthouse?: LighthouseInput;
}
export interface LighthouseInput {
  enabled?: boolean;
  runs?: number;
  minScore?: number;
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
