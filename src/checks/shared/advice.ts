/** Advice that the rules of several checks share, so that their findings are one recommendation. */
export const ADVICE_FOR = {
  masks: 'Correct the masks',
  apps: 'Give uiv two separate, working apps to compare',
  notRun: 'Find out why some checks could not run',
  requests: 'Fix the requests that fail',
  engines: 'Fix what differs between browsers and devices',
};

/** Ends the fix of a difference, which may be no fault. */
export const OR_ACCEPT = 'If the change is meant, accept it.';
