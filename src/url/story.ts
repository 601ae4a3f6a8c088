// The addresses of Storybook's stories.

/** A story's route is this, then its title and its name. */
export const STORY_ROUTES = '/story/';

/** Stands for the id of a story that an app lacks. */
export const NO_STORY = 'uiv-no-such-story';

/** The story alone, without Storybook's own interface. */
export const storyPath = (id: string): string => `/iframe.html?id=${encodeURIComponent(id)}&viewMode=story`;

export const storyIdIn = (url: string): string | undefined =>
  /\/iframe\.html\?id=([^&#]+)&viewMode=story($|[&#])/.exec(url)?.[1];
