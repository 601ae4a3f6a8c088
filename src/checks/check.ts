import type {
  Capture,
  CheckName,
  CheckSettings,
  Fact,
  Harm,
  Measures,
  Pair,
  PartName,
  Place,
  Priority,
  Route,
  RuleId,
  Severity,
  Viewport,
} from '../model/index.js';

export interface CheckContext {
  route: Route;
  viewport: Viewport;
  /** With the route's own settings applied. */
  settings: CheckSettings;
  /** The target's name for a path of the source, which differs where the scenario renames it. */
  renamed: (sourcePath: string) => string;
}

/** How the rest of uiv treats a rule's findings. A check gives defaults, and a rule may override them. */
export interface Behaviour {
  /** What its findings do to a visitor. A fact may name its own. */
  harm: Harm;
  /**
   * How a new finding is told from noise. `difference`: both apps are visited again, several times where the page
   * is random. `error`: once, and more only if it comes and goes. `audit`: axe runs its rule again.
   */
  recheck: 'difference' | 'error' | 'audit' | 'never';
  recheckNeedsScreenshot?: boolean;
  /** Its heading in the report's recommendations. */
  advice: string;
  /** `never` where that would pass what nobody has seen. `per-route` covers only the routes where it was seen. */
  accept?: 'never' | 'per-route';
  /** It is a fault of the run, not of the app. */
  aboutRun?: boolean;
  /** As `info` it comes with every visit, or by chance, and so says nothing of a change. */
  incidental?: boolean;
  /** `from` and `to` in its details are what a visitor reads, so another number there is a wrong number. */
  comparesText?: boolean;
  /** A flow that the user wrote cannot finish, which comes before whatever else is broken. */
  endsFlow?: boolean;
  /** The page's screenshot is its evidence, though it names no element. */
  showsWholePage?: boolean;
  /** It only fits a whole page, and so is not given for a Storybook story. */
  needsWholePage?: boolean;
  /** The report shows what each app showed at the step that its details name. */
  showsFailedStep?: boolean;
  /** How its findings in several engines are merged: by where the error was thrown, or by the CSS rule. */
  mergeEnginesBy?: 'error' | 'css-rule';
  /** Its array in the `findings` report format. */
  listedIn?: 'console' | 'network' | 'a11y' | 'layout' | 'navigationFailures';
  /** Of a page that is not shown: no document came, or the page's own errors may say why, or both. */
  noDocument?: boolean;
  explainedByErrors?: boolean;
  /** Something else stood in the page's place, so its capture must not become a baseline. */
  hidesPage?: boolean;
  /** It holds only if the reference is sound. True by default in a check that needs a reference. */
  compares?: boolean;
}

export interface Rule extends Partial<Behaviour> {
  severity: Severity;
  /** Its severity where a reference shows that the fault is new. */
  severityIfNew?: Severity;
  priority: Priority;
  /** It keeps its severity even where the reference is just as broken. */
  neverDemoted?: true;
  /** No finding has it any more, and a scenario may still name it. */
  retired?: true;
  /** What it reports, for the list of rules. */
  summary: string;
  fix?: string;
}

export type Rules = Partial<Record<RuleId, Rule>>;

export interface RuleSet {
  name: CheckName | 'infra';
  defaults: Behaviour;
  rules: Rules;
  needsReference?: true;
}

/** A pure function of captures. */
export interface Check extends RuleSet {
  name: CheckName;
  /** Only these are captured for it, and it runs only where they all are there. */
  needs: PartName[];
  /** These are captured too, but it can do without them. */
  wants?: PartName[];
  /** Absent for a check of every page. */
  appliesTo?(place: Place): boolean;
  /** It still runs on a page that failed to load, where it may name the cause. */
  explainsFailure?: true;
  /** Finds faults in one capture. It runs on the reference too, which tells new from existing. */
  inspect?(capture: Capture, context: CheckContext): Fact[];
  /** Finds what only the pair, or the scenario's own demands, can show. All of it is new. */
  judge?(pair: Pair, context: CheckContext): Fact[];
  /** The states that it did not compare, each as a sentence. */
  leftOut?(pair: Pair, context: CheckContext): string[];
  measure?(pair: Pair, context: CheckContext): Measures;
}
